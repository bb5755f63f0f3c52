#include "core/passes/box_mask.h"
#include "cuda/each_pixel.cuh"

namespace depthscope::cuda {
namespace {

void run_box_mask(Context& context, Calls calls) {
  const Call& call = calls[0];
  each_pixel(context, Output<uint8_t>(call), call.parameters<BoxMask>(),
             call.in[0].as<const float>(), Rays{call.table<float>(), call.out.size});
}

}  // namespace

void add_box_mask(Kernels& kernels) { kernels.add({"box_mask"}, run_box_mask); }

}  // namespace depthscope::cuda
