#include "core/passes/components.h"
#include <bit>
#include "cpu/kernel.h"
#include "cpu/neighbours-inl.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {
namespace {

// What is known of 64 pixels of a row, a bit for each. A run is a stretch of joined pixels.
struct Block {
  uint64_t starts, ends;  // the first and last pixels of runs
  uint64_t joins_up;
  int runs_before;  // in this row
};

struct Run {
  int parent;       // an earlier run of the same piece, or itself
  int area, score;  // of its piece, for a root
};

template <class Visit>
void for_bits(uint64_t bits, const Visit& visit) {
  for (; bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
}

uint64_t inside_bits(const uint8_t* levels, int count) {
  uint64_t bits = 0;
  for (int x = 0; x < row_padding; x += byte_lanes) {
    uint64_t part = 0;
    StoreMaskBits(u8, TestBit(load(levels + x), Set(u8, 128)), reinterpret_cast<uint8_t*>(&part));
    bits |= part << x;
  }
  return count < row_padding ? bits & ~(~uint64_t{0} << count) : bits;
}

// The vector form of Components::joins.
uint64_t joining_bits(const Limits& limits, const float* depths, const float* others) {
  uint64_t bits = 0;
  for (int x = 0; x < row_padding; x += lanes) {
    const Floats a = load(depths + x), b = load(others + x), near = lesser(a, b);
    bits |= lane_bits(Le(AbsDiff(a, b), IfThenElseZero(is_reading(near), limits.at(near)))) << x;
  }
  return bits;
}

class Pieces {
 public:
  Pieces(const Call& call, Workspace& workspace)
      : pass_(call.parameters<Components>()),
        in_(call.in[0].as<uint8_t>()),
        depth_(call.in[1].as<float>()),
        blocks_{nullptr, in_.stride / row_padding, in_.height, in_.stride / row_padding},
        first_run_(workspace.take<int>(in_.height + 1)),
        runs_(workspace.take<Run>(call.out.size.area())) {
    blocks_.data = workspace.take<Block>(static_cast<size_t>(blocks_.stride) * in_.height);
  }

  void scan_row(int y) const {
    const Limits limits(pass_.tolerance);
    Block* blocks = blocks_.row(y);
    uint64_t last_inside = 0;
    int runs = 0;
    for (int i = 0, x = 0; i < blocks_.width; ++i, x += row_padding) {
      const uint64_t inside = inside_bits(&in_.at(x, y), in_.width - x);
      uint64_t left = inside & (inside << 1 | last_inside >> 63);
      uint64_t up = y > 0 ? inside & inside_bits(&in_.at(x, y - 1), row_padding) : 0;
      if (depth_.data != nullptr) {
        const float* depths = &depth_.at(x, y);
        if (left != 0) left &= joining_bits(limits, depths, depths - 1);
        if (up != 0) up &= joining_bits(limits, depths, depths - depth_.stride);
      }
      blocks[i] = {inside & ~left, inside & ~(left >> 1), up, runs};
      if (i > 0) blocks[i - 1].ends &= ~(left << 63);
      runs += std::popcount(blocks[i].starts);
      last_inside = inside;
    }
    first_run_[y + 1] = runs;
  }

  // Serial, but over runs, of which a real mask has a few to each row.
  void join() {
    first_run_[0] = 0;
    for (int y = 0; y < in_.height; ++y) {
      first_run_[y + 1] += first_run_[y];
      for_runs(y, [&](int run, int left, int end) {
        runs_[run] = {run, end - left, pass_.score(left, end, in_.width)};
      });
      if (y > 0) join_upwards(y);
    }
    for (int run = 0, best = 0; run < first_run_[in_.height]; ++run) {
      Run& own = runs_[run];
      own.parent = runs_[own.parent].parent;
      if (own.parent == run && own.area >= pass_.min_area && own.score > best)
        best = own.score, chosen_ = run;
    }
  }

  void paint_row(int y, uint8_t* out) const {
    std::fill_n(out, in_.width, 0);
    for_runs(y, [&](int run, int left, int end) {
      const int root = runs_[run].parent;
      if (pass_.keep == Components::Keep::all ? runs_[root].area >= pass_.min_area
                                              : root == chosen_)
        std::copy(&in_.at(left, y), in_.row(y) + end, out + left);
    });
  }

 private:
  template <class Visit>
  void for_runs(int y, const Visit& visit) const {
    int run = first_run_[y], left = 0;
    for (int i = 0; i < blocks_.width; ++i) {
      const Block block = blocks_.at(i, y);
      for_bits(block.starts | block.ends, [&](int bit) {
        if ((block.starts >> bit & 1) != 0) left = i * row_padding + bit;
        if ((block.ends >> bit & 1) != 0) visit(run++, left, i * row_padding + bit + 1);
      });
    }
  }

  [[nodiscard]] int root_at(int block_x, int bit, int y) const {
    const Block& block = blocks_.at(block_x, y);
    int run = first_run_[y] + block.runs_before + std::popcount(block.starts << (63 - bit)) - 1;
    while (runs_[run].parent != run) run = runs_[run].parent = runs_[runs_[run].parent].parent;
    return run;
  }

  // Two runs need joining only where they first touch.
  void join_upwards(int y) const {
    uint64_t last_up = 0;
    for (int i = 0; i < blocks_.width; ++i) {
      const uint64_t up = blocks_.at(i, y).joins_up;
      const uint64_t starts = blocks_.at(i, y).starts | blocks_.at(i, y - 1).starts;
      for_bits(up & (starts | ~(up << 1 | last_up >> 63)), [&](int bit) {
        const int a = root_at(i, bit, y), b = root_at(i, bit, y - 1);
        if (a == b) return;
        Run &first = runs_[std::min(a, b)], &later = runs_[std::max(a, b)];
        later.parent = first.parent;
        first.area += later.area;
        first.score += later.score;
      });
      last_up = up;
    }
  }

  Components pass_;
  View<uint8_t> in_;
  View<float> depth_;
  View<Block> blocks_;
  int* first_run_;  // of each row
  Run* runs_;
  int chosen_ = -1;
};

void run_components(Calls calls, Workspace& workspace) {
  const View<uint8_t> out = calls[0].out.as<uint8_t>();
  Pieces pieces(calls[0], workspace);
  for_rows(out.height, [&](int y, int /*worker*/) { pieces.scan_row(y); });
  pieces.join();
  for_rows(out.height, [&](int y, int /*worker*/) { pieces.paint_row(y, out.row(y)); });
}

void add_components(Kernels& kernels) { kernels.add({"components"}, run_components); }

}  // namespace
}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
DS_EXPORT_KERNELS(components)
#endif
