// A build without CUDA finds no card.

#include "fusion/volume.h"

namespace depthscope::fusion {

std::unique_ptr<Volume> make_cuda_volume(const Settings& /*settings*/,
                                         const cuda::Device& /*gpu*/) {
  throw cuda::Failure(cuda::survey_devices().problem);
}

}  // namespace depthscope::fusion
