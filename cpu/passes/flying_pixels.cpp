#include "core/passes/flying_pixels.h"
#include "cpu/kernel.h"
#include "cpu/neighbours-inl.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {
namespace {

HWY_INLINE FloatMask lie_either_side(Floats a, Floats b, Floats near, Floats far) {
  const Floats low = lesser(a, b), high = greater(a, b);
  const FloatMask is_hole = Eq(low, Zero(f32));
  const FloatMask ends_near = And(is_hole, And(is_reading(high), Lt(high, near)));
  return Or(ends_near, And(Or(is_hole, Lt(low, near)), Gt(high, far)));
}

void filter_row(const FlyingPixels pass, const float* const* rows, float* out, int width) {
  const Limits limits(pass.tolerance);
  const float* row = rows[0];
  for (int x = 0; x < width; x += lanes) {
    const Floats depth = load(row + x), limit = limits.at(depth);
    Floats kept = depth, steps = splat(1);
    for (int k = 1; k <= pass.radius; ++k, steps = steps + splat(1)) {
      const Floats near = depth - limit * steps, far = depth + limit * steps;
      kept = IfThenZeroElse(Or(lie_either_side(load(row + x - k), load(row + x + k), near, far),
                               lie_either_side(load(rows[-k] + x), load(rows[k] + x), near, far)),
                            kept);
    }
    store(kept, out + x);
  }
}

void run_flying_pixels(Calls calls, Workspace& workspace) {
  const auto& pass = calls[0].parameters<FlyingPixels>();
  const View<float> out = calls[0].out.as<float>();
  for_windows(calls[0].in[0], pass.radius, workspace, [&](int y, const float* const* rows) {
    filter_row(pass, rows, out.row(y), out.width);
  });
}

void add_flying_pixels(Kernels& kernels) { kernels.add({"flying_pixels"}, run_flying_pixels); }

}  // namespace
}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
DS_EXPORT_KERNELS(flying_pixels)
#endif
