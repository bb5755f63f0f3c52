#include "core/passes/color_adjust.h"
#include "cuda/kernel.cuh"

namespace depthscope::cuda {

void add_color_adjust(Kernels& kernels) {
  kernels.add({"color_adjust"}, map_pixels<ColorAdjust, Rgba>);
}

}  // namespace depthscope::cuda
