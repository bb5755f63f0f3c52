#include "cpu/kernel.h"
#include "cpu/masks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {
namespace {

void ramp_row(const float* from, const float* to, const uint8_t* mask, int width, float* out) {
  for (int x = 0; x < width; x += lanes) {
    const Floats part = Abs(load(from + x)), total = Add(part, Abs(load(to + x)));
    const FloatMask drawn = And(Gt(total, Zero(f32)), are_inside(mixing_levels({}, mask, x)));
    store(IfThenElseZero(drawn, Div(part, total)), out + x);
  }
}

void run_gradient(Calls calls, Workspace& /*workspace*/) {
  const Call& call = calls[0];
  const View<float> from = call.in[0].as<float>(), to = call.in[1].as<float>();
  const View<float> out = call.out.as<float>();
  for_rows(out.height, [&](int y, int /*worker*/) {
    ramp_row(from.row(y), to.row(y), mask_row(call.in[2], y), out.width, out.row(y));
  });
}

void add_gradient(Kernels& kernels) { kernels.add({"gradient"}, run_gradient); }

}  // namespace
}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
DS_EXPORT_KERNELS(gradient)
#endif
