#include "core/passes/morphology.h"
#include "cpu/kernel.h"
#include "cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {
namespace {

// A row with room on each side for the widest window, and for vectors that run over its end.
constexpr int line_margin = 2 * Morphology::max_radius;

// One erosion or dilation of a strip of rows.
template <bool Dilates>
class Round {
 public:
  static size_t scratch_bytes(const Morphology& pass, View<uint8_t> plane) {
    return 2 * line_margin + plane.stride * static_cast<size_t>(2 * pass.radius + 3);
  }

  Round(const Morphology& pass, View<uint8_t> in, View<uint8_t> out, uint8_t* scratch)
      : pass_(pass),
        in_(in),
        out_(out),
        line_(scratch + line_margin),
        rows_{line_ + in.stride + line_margin, in.width, 2 * pass.radius + 2, in.stride} {}

  void run(int first, int end) const {
    if (pass_.shape == Morphology::Shape::disk) {
      for (int y = first; y < end; ++y) disk_row(y);
      return;
    }
    const int side = 2 * pass_.radius + 1;
    for (int y = first; y < end; y += side) square_rows(y, lesser(side, end - y));
  }

 private:
  static HWY_INLINE Bytes pick(Bytes a, Bytes b) { return Dilates ? Max(a, b) : Min(a, b); }

  // Repeating the top and bottom rows changes no window's least or greatest.
  [[nodiscard]] const uint8_t* row(int y) const { return in_.row(clamped(y, 0, in_.height - 1)); }

  static void merge(const uint8_t* a, const uint8_t* b, int width, uint8_t* out) {
    for (int x = 0; x < width; x += byte_lanes) store(pick(load(a + x), load(b + x)), out + x);
  }
  static void merge(const uint8_t* a, const uint8_t* b, const uint8_t* c, const uint8_t* d,
                    int width, uint8_t* out) {
    for (int x = 0; x < width; x += byte_lanes)
      store(pick(pick(load(a + x), load(b + x)), pick(load(c + x), load(d + x))), out + x);
  }

  void blank_margins() const {
    const Bytes neutral = Set(u8, Dilates ? 0 : 255);
    for (int x = 0; x < pass_.radius; x += byte_lanes) {
      store(neutral, line_ - x - byte_lanes);
      store(neutral, line_ + in_.width + x);
    }
  }

  // Van Herk's method: each window is the tail of one block of rows and the head of the next, so
  // the cost does not depend on the radius.
  void square_rows(int first, int count) const {
    const int radius = pass_.radius, width = in_.width;
    merge(row(first + radius), row(first + radius), width, rows_.row(2 * radius));
    for (int i = 2 * radius - 1; i >= 0; --i)
      merge(row(first - radius + i), rows_.row(i + 1), width, rows_.row(i));
    uint8_t* head = rows_.row(2 * radius + 1);
    for (int i = 0; i < count; ++i) {
      const uint8_t* newest = row(first + radius + i);
      merge(newest, i == 0 ? newest : head, width, head);
      merge(rows_.row(i), head, width, line_);
      widen_line(out_.row(first + i));
    }
  }

  // Each sweep makes the window up to four times as wide.
  void widen_line(uint8_t* out) const {
    blank_margins();
    uint8_t* start = line_ - pass_.radius;
    const int side = 2 * pass_.radius + 1;
    for (int span = 1; span < side;) {
      const int growth = lesser(3 * span, side - span), step = divide_up(growth, 3);
      span += growth;
      merge(start, start + step, start + growth - step, start + growth, in_.width + side - span,
            span == side ? out : start);
    }
  }

  // From the disk's sides to its middle, the columns under it only grow taller.
  void disk_row(int y) const {
    const int width = in_.width;
    uint8_t* out = out_.row(y);
    merge(row(y), row(y), width, line_);
    for (int dx = pass_.radius, height = 0; dx >= 0; --dx) {
      while (height < pass_.heights[dx]) {
        ++height;
        merge(line_, line_, row(y - height), row(y + height), width, line_);
      }
      blank_margins();
      const uint8_t* so_far = dx == pass_.radius ? line_ : out;
      merge(so_far, so_far, line_ - dx, line_ + dx, width, out);
    }
  }

  const Morphology& pass_;
  View<uint8_t> in_, out_;
  uint8_t* line_;
  View<uint8_t> rows_;
};

void run_morphology(Calls calls, Workspace& workspace) {
  const auto& pass = calls[0].parameters<Morphology>();
  const View<uint8_t> in = calls[0].in[0].as<uint8_t>(), out = calls[0].out.as<uint8_t>();
  const auto scratch = workspace.take_per_worker<uint8_t>(Round<true>::scratch_bytes(pass, in));
  const auto round = [&](bool dilates, View<uint8_t> from, View<uint8_t> to) {
    for_strips(in.height, 2 * pass.radius + 1, [&](int first, int end, int worker) {
      if (dilates) return Round<true>(pass, from, to, scratch[worker]).run(first, end);
      Round<false>(pass, from, to, scratch[worker]).run(first, end);
    });
  };
  if (!pass.has_two_rounds()) return round(pass.dilates_first(), in, out);
  const View<uint8_t> halfway = workspace.take_plane<uint8_t>(calls[0].out.size);
  round(pass.dilates_first(), in, halfway);
  round(!pass.dilates_first(), halfway, out);
}

void add_morphology(Kernels& kernels) { kernels.add({"morphology"}, run_morphology); }

}  // namespace
}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
DS_EXPORT_KERNELS(morphology)
#endif
