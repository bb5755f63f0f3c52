#include "core/passes/median.h"
#include "cpu/kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/passes/median.cpp"
#include <hwy/foreach_target.h>

#include "cpu/lower_median-inl.h"
#include "cpu/neighbours-inl.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {
namespace {

template <int Radius>
HWY_FLATTEN void median_row(const float* const* window, float* out, int width) {
  constexpr int side = MedianWindow<Radius>::side;
  const float* rows[side];
  std::copy_n(window - Radius, side, rows);
  for (int x = 0; x < width; x += lanes) {
    const Floats medians = lower_medians<side * side>(
        [&](int i) HWY_ATTR { return load(rows[i / side] + x + i % side - Radius); });
    store(IfThenElseZero(is_reading(load(rows[Radius] + x)), medians), out + x);
  }
}

void run(Calls calls, Workspace& workspace) {
  const int radius = calls[0].parameters<Median>().radius;
  const View<float> out = calls[0].out.as<float>();
  for_windows(calls[0].in[0], radius, workspace, [&](int y, const float* const* rows) {
    (radius == 1 ? median_row<1> : median_row<2>)(rows, out.row(y), out.width);
  });
}

void add_median(Kernels& kernels) { kernels.add({"median"}, run); }

}  // namespace
}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
DS_EXPORT_KERNELS(median)
#endif
