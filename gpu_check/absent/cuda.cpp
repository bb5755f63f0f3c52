// A build without CUDA finds no card.

#include "gpu_check/gpu_check.h"

namespace depthscope::gpu_check {

void check_card(const cuda::Device& /*gpu*/, const Scale& /*scale*/, const Drawing& /*drawing*/,
                Report& /*report*/) {
  throw Error(cuda::survey_devices().problem);
}

}  // namespace depthscope::gpu_check
