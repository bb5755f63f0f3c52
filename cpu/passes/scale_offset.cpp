#include "cpu/kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/passes/scale_offset.cpp"
#include <hwy/foreach_target.h>

#include "cpu/depth_rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {
namespace {

void run(Calls calls, Workspace& /*workspace*/) {
  const View<float> in = calls[0].in[0].as<float>(), out = calls[0].out.as<float>();
  for_rows(out.height,
           [&](int y, int /*worker*/) { scale_offset_row(calls[0], in.row(y), out.row(y)); });
}

void add_scale_offset(Kernels& kernels) { kernels.add({"scale_offset"}, run); }

}  // namespace
}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
DS_EXPORT_KERNELS(scale_offset)
#endif
