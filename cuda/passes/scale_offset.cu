#include "core/passes/scale_offset.h"
#include "cuda/kernel.cuh"

namespace depthscope::cuda {

void add_scale_offset(Kernels& kernels) {
  kernels.add({"scale_offset"}, map_pixels<ScaleOffset, float>);
}

}  // namespace depthscope::cuda
