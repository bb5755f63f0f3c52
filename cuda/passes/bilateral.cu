#include "core/passes/bilateral.h"
#include "cuda/each_pixel.cuh"

namespace depthscope::cuda {
namespace {

void run_bilateral(Context& context, Calls calls) {
  const Call& call = calls[0];
  const auto& pass = call.parameters<Bilateral>();
  const auto guide = call.in[1].as<const Rgba>();
  const View<float> across = context.scratch_plane<float>(call.out.size);
  each_pixel(context, Output<float>(across), pass, call.in[0].as<const float>(), guide, 1, 0);
  each_pixel(context, Output<float>(call), pass,
             View<const float>{across.data, across.width, across.height, across.stride}, guide, 0,
             1);
}

}  // namespace

void add_bilateral(Kernels& kernels) { kernels.add({"bilateral"}, run_bilateral); }

}  // namespace depthscope::cuda
