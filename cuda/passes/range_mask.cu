#include "core/passes/range_mask.h"
#include "cuda/kernel.cuh"

namespace depthscope::cuda {

void add_range_mask(Kernels& kernels) {
  kernels.add({"range_mask"}, map_pixels<RangeMask, float, uint8_t>);
}

}  // namespace depthscope::cuda
