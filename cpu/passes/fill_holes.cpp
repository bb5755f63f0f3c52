#include "core/passes/fill_holes.h"
#include <bit>
#include "cpu/kernel.h"
#include "cpu/neighbours-inl.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {
namespace {

// Copies a row, and stops only where a run of holes starts or ends.
class Row {
 public:
  Row(const Call& call, int y)
      : in_(call.in[0].as<float>()),
        out_(call.out.as<float>().row(y)),
        y_(y),
        max_size_(call.parameters<FillHoles>().max_size) {}

  void fill() const {
    const float* row = in_.row(y_);
    float* out = out_;
    int start = -1;  // of the run that is open
    for (int left = 0, width = in_.width; left < width; left += row_padding) {
      uint64_t holes = 0;
#pragma GCC unroll 16
      for (int x = 0; x < row_padding; x += lanes) {
        const Floats depth = load(row + left + x);
        store(depth, out + left + x);
        holes |= lane_bits(Eq(depth, Zero(f32))) << x;
      }
      if (width - left < row_padding) holes |= ~uint64_t{0} << (width - left);
      for (uint64_t ends = holes ^ (holes << 1 | (start >= 0 ? 1 : 0)); ends != 0;
           ends &= ends - 1) {
        const int x = left + std::countr_zero(ends);
        if (start >= 0) fill_run(start, x);
        start = start >= 0 ? -1 : x;
      }
    }
    if (start >= 0 && start < in_.width) fill_run(start, in_.width);
  }

 private:
  // The first reading above or below each `wanted` lane, and the holes passed on the way to it.
  HWY_INLINE Floats search(int x, int direction, FloatMask wanted, Ints& length) const {
    const int rows = std::min(max_size_, direction < 0 ? y_ : in_.height - 1 - y_);
    const float* at = &in_.at(x, y_);
    Floats found = Zero(f32);
    for (int step = 0; step < rows && !AllFalse(f32, wanted); ++step) {
      at += static_cast<ptrdiff_t>(direction) * in_.stride;
      found = Or(found, IfThenElseZero(wanted, load(at)));
      wanted = And(wanted, Eq(load(at), Zero(f32)));
      length = length - BitCast(i32, VecFromMask(f32, wanted));
    }
    return found;
  }

  [[nodiscard]] HWY_INLINE Floats from_columns(int x, FloatMask holes) const {
    Ints length = Set(i32, 1);
    const Floats above = search(x, -1, holes, length);
    const Floats below = search(x, 1, is_reading(above), length);
    const FloatMask is_short = as_float_mask(Lt(length, Set(i32, max_size_ + 1)));
    return IfThenElseZero(And(is_reading(below), is_short), greater(above, below));
  }

  void fill_run(int start, int end) const {
    const bool is_gap = start > 0 && end < in_.width && end - start <= max_size_;
    const Floats far_end = splat(is_gap ? std::max(in_.at(start - 1, y_), in_.at(end, y_)) : 0);
    for (int x = start / lanes * lanes; x < end; x += lanes) {
      const Ints columns = Iota(i32, x);
      const FloatMask holes =
          as_float_mask(AndNot(Lt(columns, Set(i32, start)), Lt(columns, Set(i32, end))));
      store(IfThenElse(holes, is_gap ? far_end : from_columns(x, holes), load(out_ + x)), out_ + x);
    }
  }

  View<float> in_;
  float* out_;
  int y_;
  int max_size_;
};

void run_fill_holes(Calls calls, Workspace& /*workspace*/) {
  for_rows(calls[0].out.size.height, [&](int y, int /*worker*/) { Row(calls[0], y).fill(); });
}

void add_fill_holes(Kernels& kernels) { kernels.add({"fill_holes"}, run_fill_holes); }

}  // namespace
}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
DS_EXPORT_KERNELS(fill_holes)
#endif
