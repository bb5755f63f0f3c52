#include "core/passes/color_mask.h"
#include "cuda/kernel.cuh"

namespace depthscope::cuda {
namespace {

void run_color_mask(Context& context, Calls calls) {
  const Call& call = calls[0];
  launch(context, detail::map_kernel<Rgba, uint8_t, ColorCells>, quad_grid(call.out.size),
         call.in[0].as<const Rgba>(), Output<uint8_t>(call), ColorCells{call.table<uint32_t>()});
}

}  // namespace

void add_color_mask(Kernels& kernels) { kernels.add({"color_mask"}, run_color_mask); }

}  // namespace depthscope::cuda
