#pragma once

#include "cuda/kernel.cuh"

namespace depthscope::cuda {

namespace detail {
template <class T, class Block, class... Inputs>
__global__ void each_pixel_kernel(Output<T> out, Block block, Inputs... inputs) {
  const int x = thread_x(), y = thread_y();
  if (out.contains(x, y)) out.store(x, y, block.at(x, y, inputs...));
}
}  // namespace detail

// Gives each pixel `block.at(x, y, inputs...)`.
template <class T, class Block, class... Inputs>
void each_pixel(Context& context, Output<T> out, const Block& block, Inputs... inputs) {
  launch(context, detail::each_pixel_kernel<T, Block, Inputs...>, pixel_grid(out.size()), out,
         block, inputs...);
}

}  // namespace depthscope::cuda
