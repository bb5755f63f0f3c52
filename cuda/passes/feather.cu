#include "core/passes/feather.h"
#include "cuda/kernel.cuh"

namespace depthscope::cuda {

void add_feather(Kernels& kernels) {
  kernels.add({"feather"}, map_pixels<Feather, float, uint8_t>);
}

}  // namespace depthscope::cuda
