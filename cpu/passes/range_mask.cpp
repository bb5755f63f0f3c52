#include "core/passes/range_mask.h"
#include "cpu/kernel.h"
#include "cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {
namespace {

void range_mask_row(const RangeMask pass, const float* in, int width, uint8_t* out) {
  for (int x = 0; x < width; x += lanes) {
    fetch_ahead(in + x);
    const Floats depth = load(in + x);
    const FloatMask within = And(Ge(depth, splat(pass.near_m)), Le(depth, splat(pass.far_m)));
    store_mask(And(is_reading(depth), within), out + x);
  }
}

void run_range_mask(Calls calls, Workspace& /*workspace*/) {
  const View<float> in = calls[0].in[0].as<float>();
  const View<uint8_t> out = calls[0].out.as<uint8_t>();
  for_rows(out.height, [&](int y, int /*worker*/) {
    range_mask_row(calls[0].parameters<RangeMask>(), in.row(y), out.width, out.row(y));
  });
}

void add_range_mask(Kernels& kernels) { kernels.add({"range_mask"}, run_range_mask); }

}  // namespace
}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
DS_EXPORT_KERNELS(range_mask)
#endif
