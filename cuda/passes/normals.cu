#include "core/passes/normals.h"
#include "cuda/each_pixel.cuh"

namespace depthscope::cuda {
namespace {

void run_normals(Context& context, Calls calls) {
  const Call& call = calls[0];
  each_pixel(context, Output<Rgba>(call), call.parameters<Normals>(), call.in[0].as<const float>(),
             Rays{call.table<float>(), call.out.size});
}

}  // namespace

void add_normals(Kernels& kernels) { kernels.add({"normals"}, run_normals); }

}  // namespace depthscope::cuda
