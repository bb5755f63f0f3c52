#include "core/passes/self_mask.h"
#include "cuda/kernel.cuh"

namespace depthscope::cuda {
namespace {

void run_self_mask(Context& context, Calls calls) {
  switch (calls[0].in[0].kind) {
    case Kind::color: return map_pixels<SelfMask, Rgba, uint8_t>(context, calls);
    case Kind::mask: return map_pixels<SelfMask, uint8_t>(context, calls);
    default: return map_pixels<SelfMask, float, uint8_t>(context, calls);
  }
}

}  // namespace

void add_self_mask(Kernels& kernels) { kernels.add({"self_mask"}, run_self_mask); }

}  // namespace depthscope::cuda
