#include "core/passes/temporal.h"
#include <array>
#include "cpu/depth_rows-inl.h"
#include "cpu/follow-inl.h"
#include "cpu/kernel.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {
namespace {

// Up to this radius a window's count (at most 49) and its sum of changes share one 32-bit word.
constexpr int max_packed_radius = 3;
constexpr int count_bits = 6;
constexpr int sums_margin = 2 * Temporal::max_radius;  // of zeros, either side of the column sums

HWY_INLINE Ints fix(Floats metres) {
  return to_fitting_ints(
      lesser(Mul(metres, splat(Temporal::fixed_one)), splat(Temporal::fixed_cap)));
}

// Filters one strip from top to bottom, keeping the sum of each column of the window up to date.
template <bool Packed>
class Strip {
 public:
  static constexpr int sums = Packed ? 1 : 2;

  static size_t floats_needed(int width, int radius) { return padded(width) * (2 * radius + 1); }
  static size_t ints_needed(int width, int radius) {
    return padded(width) * (2 * radius + 2) * sums;
  }

  Strip(Calls calls, float* floats, int32_t* ints)
      : upstream_(calls.first(calls.size() - 1)),
        call_(calls.back()),
        pass_(call_.parameters<Temporal>()),
        size_(call_.out.size),
        window_(2 * pass_.radius + 1),
        stride_(padded(size_.width)),
        depth_ring_(floats),
        columns_(ints + sums_margin),
        change_ring_(columns_ + stride_ * sums) {
    std::fill_n(ints, ints_needed(size_.width, pass_.radius), 0);
  }

  void run(int first, int end) {
    for (int y = std::max(0, first - pass_.radius); y < end + pass_.radius; ++y) {
      if (y < size_.height) {
        enter_row(y, y >= first && y < end);
      } else {
        drop_row(y);
      }
      if (y - pass_.radius >= first) finish_row(y - pass_.radius);
    }
  }

 private:
  // Each of the two loops fetches the rows that the other needs next, so that memory is never idle.
  using Coming = std::array<const float*, 2>;

  static size_t padded(int width) { return round_up(width, row_padding) + 2 * sums_margin; }

  // The slot that row y takes over from row y - window.
  [[nodiscard]] int32_t* changes(int y) const {
    return change_ring_ + (y % window_) * stride_ * sums;
  }

  void enter_row(int y, bool is_own) {
    const float* current = current_[y % window_] =
        upstream_.empty()
            ? call_.in[0].as<float>().row(y)
            : ingested_row(upstream_, y, is_own, depth_ring_ + (y % window_) * stride_);
    const float* previous = call_.before[0].as<float>().row(y);
    int32_t *slot = changes(y), *columns = columns_;
    const auto replace = [&](Ints value, size_t at) HWY_ATTR {
      store(Add(load(columns + at), Sub(value, load(slot + at))), columns + at);
      store(value, slot + at);
    };
    const size_t stride = stride_;
    const float* coming = call_.out.as<float>().row(std::max(y - pass_.radius, 0));
    for (int x = 0, width = size_.width; x < width; x += lanes) {
      __builtin_prefetch(coming + x);
      const Floats now = load(current + x), before = load(previous + x);
      const auto both = RebindMask(i32, is_reading(lesser(now, before)));
      const Ints change = fix(AbsDiff(now, before));
      if constexpr (Packed) {
        replace(IfThenElseZero(both, Or(ShiftLeft<count_bits>(change), Set(i32, 1))), x);
      } else {
        replace(IfThenElseZero(both, change), x);
        replace(IfThenElseZero(both, Set(i32, 1)), stride + x);
      }
    }
    // The last vector ran into the row's padding, which must count for nothing.
    for (int sum = 0; sum < sums; ++sum) {
      store(Zero(i32), columns + sum * stride + size_.width);
      store(Zero(i32), slot + sum * stride + size_.width);
    }
  }

  void drop_row(int y) {
    const int32_t* slot = changes(y);
    for (int sum = 0; sum < sums; ++sum)
      for (size_t x = sum * stride_, end = x + size_.width; x < end; x += lanes)
        store(Sub(load(columns_ + x), load(slot + x)), columns_ + x);
  }

  template <int Radius>
  HWY_INLINE static Ints window_sum(const int32_t* centre, int radius) {
    Ints sum = load(centre);
    const int reach = Radius < 0 ? radius : Radius;
#pragma GCC unroll 2
    for (int k = 1; k <= reach; ++k) sum = Add(sum, Add(load(centre - k), load(centre + k)));
    return sum;
  }

  // `Radius` is the pass's own, known to the compiler, or -1.
  template <int Radius>
  void blend_row(const float* current, const float* previous, float* out, Coming coming) const {
    const Temporal pass = pass_;
    const int32_t *columns = columns_, *counts = columns_ + stride_;
    const auto no_guard = RebindMask(i32, FirstN(i32, pass.guard ? 0 : lanes));
    const FloatMask grows = FirstN(f32, pass.noise_growth >= 1 ? lanes : 0);
    const FloatMask squares = FirstN(f32, pass.noise_growth == 2 ? lanes : 0);
    for (int x = 0, width = size_.width; x < width; x += lanes) {
      for (const float* row : coming) __builtin_prefetch(row + x);
      Ints sum = window_sum<Radius>(columns + x, pass.radius);
      const Ints count = Packed ? And(sum, Set(i32, (1 << count_bits) - 1))
                                : window_sum<Radius>(counts + x, pass.radius);
      if constexpr (Packed) sum = BitCast(i32, ShiftRight<count_bits>(BitCast(u32, sum)));
      const Floats now = load(current + x), before = load(previous + x);
      const Floats weight =
          Mul(IfThenElse(grows, now, splat(1)), IfThenElse(squares, now, splat(1)));
      const Ints limit = fix(Mul(splat(pass.threshold_m), lesser(weight, splat(3e38F))));
      const Floats difference = Sub(before, now);
      const auto calm =
          And(Lt(sum, Mul(limit, count)), Or(no_guard, Lt(fix(Abs(difference)), limit)));
      const FloatMask steady = And(as_float_mask(calm), is_reading(lesser(now, before)));
      store(Add(now, IfThenElseZero(steady, Mul(splat(pass.blend), difference))), out + x);
    }
  }

  void hold_row(int y, const float* current, const float* previous, float* out) const {
    const uint8_t* held_before = call_.before[1].as<uint8_t>().row(y);
    uint8_t* held_after = call_.after[1].as<uint8_t>().row(y);
    const Ints hold = Set(i32, pass_.hold);
    for (int x = 0, width = size_.width; x < width; x += lanes) {
      const auto lost = RebindMask(i32, Eq(load(current + x), Zero(f32)));
      const Ints held = load_levels(held_before + x);
      store(IfThenElse(as_float_mask(And(lost, Lt(held, hold))), load(previous + x), load(out + x)),
            out + x);
      store_levels(IfThenElseZero(lost, Add(held, Set(i32, 1))), held_after + x);
    }
  }

  void finish_row(int y) const {
    const float *current = current_[y % window_], *previous = call_.before[0].as<float>().row(y);
    float* out = call_.out.as<float>().row(y);
    const int next = std::min(y + pass_.radius + 1, size_.height - 1);
    const Coming coming{upstream_.empty() ? call_.in[0].as<float>().row(next) : current,
                        call_.before[0].as<float>().row(next)};
    if (Packed && pass_.radius == 2) {
      blend_row<2>(current, previous, out, coming);
    } else {
      blend_row<-1>(current, previous, out, coming);
    }
    if (pass_.hold > 0) hold_row(y, current, previous, out);
  }

  Calls upstream_;
  const Call& call_;
  Temporal pass_;
  Size size_;
  int window_;
  size_t stride_;
  float* depth_ring_;
  int32_t* columns_;
  int32_t* change_ring_;
  std::array<const float*, 2 * Temporal::max_radius + 1> current_{};
};

template <bool Packed>
void run_strips(Calls calls, Workspace& workspace) {
  const Size size = calls.back().out.size;
  const int radius = calls.back().parameters<Temporal>().radius;
  const auto floats =
      workspace.take_per_worker<float>(Strip<Packed>::floats_needed(size.width, radius));
  const auto ints =
      workspace.take_per_worker<int32_t>(Strip<Packed>::ints_needed(size.width, radius));
  for_strips(size.height, 8 + 8 * radius, [&](int first, int end, int worker) {
    Strip<Packed>(calls, floats[worker], ints[worker]).run(first, end);
  });
}

void run_temporal(Calls calls, Workspace& workspace) {
  const bool packs = calls.back().parameters<Temporal>().radius <= max_packed_radius;
  const Call followed = with_history_followed(calls.back(), workspace);
  (packs ? run_strips<true> : run_strips<false>)(calls.size() == 1 ? Calls(&followed, 1) : calls,
                                                 workspace);
}

void add_temporal(Kernels& kernels) {
  kernels.add({"temporal"}, run_temporal);
  kernels.add({"ingest_depth", "temporal"}, run_temporal);
  kernels.add({"ingest_depth", "scale_offset", "temporal"}, run_temporal);
}

}  // namespace
}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
DS_EXPORT_KERNELS(temporal)
#endif
