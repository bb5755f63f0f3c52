#include "cuda/wait.h"

#include <cuda_runtime_api.h>

namespace depthscope::cuda {

void wait_for_device(int ordinal) {
  if (cudaSetDevice(ordinal) == cudaSuccess) static_cast<void>(cudaDeviceSynchronize());
}

}  // namespace depthscope::cuda
