#include "cpu/depth_rows-inl.h"
#include "cpu/kernel.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {
namespace {

void run_scale_offset(Calls calls, Workspace& /*workspace*/) {
  const View<float> in = calls[0].in[0].as<float>(), out = calls[0].out.as<float>();
  for_rows(out.height,
           [&](int y, int /*worker*/) { scale_offset_row(calls[0], in.row(y), out.row(y)); });
}

void add_scale_offset(Kernels& kernels) { kernels.add({"scale_offset"}, run_scale_offset); }

}  // namespace
}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
DS_EXPORT_KERNELS(scale_offset)
#endif
