// For kernels that compare a reading with those around it.
#if defined(DEPTHSCOPE_CPU_NEIGHBOURS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DEPTHSCOPE_CPU_NEIGHBOURS_INL_H
#undef DEPTHSCOPE_CPU_NEIGHBOURS_INL_H
#else
#define DEPTHSCOPE_CPU_NEIGHBOURS_INL_H
#endif

#include <array>
#include "core/passes/neighbours.h"
#include "core/passes/tolerance.h"
#include "cpu/kernel.h"
#include "cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {

// The vector form of Tolerance.
class Limits {
 public:
  HWY_INLINE explicit Limits(Tolerance tolerance)
      : at_1_m_(splat(tolerance.at_1_m)),
        grows_(FirstN(f32, tolerance.growth >= 1 ? lanes : 0)),
        squares_(FirstN(f32, tolerance.growth == 2 ? lanes : 0)) {}

  [[nodiscard]] HWY_INLINE Floats at(Floats depth) const {
    return lesser(
        at_1_m_ * IfThenElse(grows_, depth, splat(1)) * IfThenElse(squares_, depth, splat(1)),
        splat(Tolerance::cap_m));
  }

 private:
  Floats at_1_m_;
  FloatMask grows_, squares_;
};

// Alpha is equal everywhere, so it adds nothing.
HWY_INLINE Ints color_distances(Words a, Words b) {
  const Bytes p = BitCast(u8, a), q = BitCast(u8, b);
  const auto apart = BitCast(u16, Or(SaturatedSub(p, q), SaturatedSub(q, p)));
  const Ints pairs = BitCast(i32, And(apart, Set(u16, 255)) + ShiftRight<8>(apart));
  return And(pairs, Set(i32, 0xFFFF)) + ShiftRight<16>(pairs);
}

HWY_INLINE Floats contrasts(Floats a, Floats b) {
  return AbsDiff(a, b) / greater(Abs(a) + Abs(b), splat(FLT_MIN));
}

// The newest rows of a plane, as a strip moves down it. All around the picture they hold 0.
class RowWindow {
 public:
  static constexpr int max_radius = 16;

  static size_t floats_needed(int width, int radius) { return stride(width) * (2 * radius + 1); }

  RowWindow(Size size, int radius, float* floats) : size_(size), radius_(radius) {
    for (int i = 0; i <= 2 * radius; ++i) rows_[i] = floats + i * stride(size.width) + max_radius;
  }

  // Brings in row `y`, which `fill(y, row)` writes unless it is off the picture.
  template <class Fill>
  void push(int y, const Fill& fill) {
    float* row = rows_[0];
    std::copy_n(rows_.begin() + 1, 2 * radius_, rows_.begin());
    rows_[2 * static_cast<size_t>(radius_)] = row;
    if (y >= 0 && y < size_.height) {
      fill(y, row);
    } else {
      std::fill_n(row, size_.width, 0.0F);
    }
    std::fill_n(row - max_radius, max_radius, 0.0F);
    std::fill_n(row + size_.width, max_radius + lanes, 0.0F);
  }
  // Indexed from -radius to radius.
  [[nodiscard]] const float* const* rows() const { return rows_.data() + radius_; }

 private:
  static size_t stride(int width) { return round_up(width, row_padding) + 3 * max_radius; }

  Size size_;
  int radius_;
  std::array<float*, 2 * max_radius + 1> rows_{};
};

// Calls finish(y, rows) for every row, where rows[dy][x] is what fill(y + dy, row, worker) wrote.
template <class Fill, class Finish>
void for_windows(Size size, int radius, Workspace& workspace, const Fill& fill,
                 const Finish& finish) {
  const auto floats =
      workspace.take_per_worker<float>(RowWindow::floats_needed(size.width, radius));
  for_strips(size.height, 8 + 16 * radius, [&](int first, int end, int worker) {
    RowWindow window(size, radius, floats[worker]);
    for (int y = first - radius; y < end + radius; ++y) {
      window.push(y, [&](int row, float* to) { fill(row, to, worker); });
      if (y - radius >= first) finish(y - radius, window.rows());
    }
  });
}

// The same over the rows of `depth` as they are.
template <class Finish>
void for_windows(const PlaneView& depth, int radius, Workspace& workspace, const Finish& finish) {
  const auto copy = [&](int y, float* row, int /*worker*/) {
    std::copy_n(depth.as<float>().row(y), depth.size.width, row);
  };
  for_windows(depth.size, radius, workspace, copy, finish);
}

}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
