#include "core/passes/flying_pixels.h"
#include "cuda/each_pixel.cuh"

namespace depthscope::cuda {
namespace {

void run_flying_pixels(Context& context, Calls calls) {
  const Call& call = calls[0];
  each_pixel(context, Output<float>(call), call.parameters<FlyingPixels>(),
             call.in[0].as<const float>());
}

}  // namespace

void add_flying_pixels(Kernels& kernels) { kernels.add({"flying_pixels"}, run_flying_pixels); }

}  // namespace depthscope::cuda
