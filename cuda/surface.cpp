#include "cuda/surface.h"

namespace depthscope::cuda {

cudaChannelFormatDesc texel_format(Kind kind) {
  if (kind == Kind::color) return {8, 8, 8, 8, cudaChannelFormatKindUnsigned};
  if (kind == Kind::mask) return {8, 0, 0, 0, cudaChannelFormatKindUnsigned};
  return {32, 0, 0, 0, cudaChannelFormatKindFloat};
}

Surface::Surface(cudaArray_t array) {
  cudaResourceDesc resource;
  zero(resource);
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = array;
  check(cudaCreateSurfaceObject(&handle_, &resource), "make a surface");
}

}  // namespace depthscope::cuda
