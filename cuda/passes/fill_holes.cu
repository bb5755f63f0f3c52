#include "core/passes/fill_holes.h"
#include "cuda/each_pixel.cuh"

namespace depthscope::cuda {
namespace {

void run_fill_holes(Context& context, Calls calls) {
  const Call& call = calls[0];
  each_pixel(context, Output<float>(call), call.parameters<FillHoles>(),
             call.in[0].as<const float>());
}

}  // namespace

void add_fill_holes(Kernels& kernels) { kernels.add({"fill_holes"}, run_fill_holes); }

}  // namespace depthscope::cuda
