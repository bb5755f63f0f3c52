#pragma once

#include "checks/chain_cases.h"
#include "cpu/backend.h"
#include "cuda/backend.h"
#include "tests/cuda_shim/stand_in_test.h"

namespace depthscope::cuda {

// The CUDA backend on the stand-in, beside the CPU's.
class CudaTest : public shim::StandInTest {
 protected:
  std::unique_ptr<depthscope::Backend> cpu = cpu::make_backend();
  std::unique_ptr<Backend> gpu = make_backend(survey_devices().devices.at(0));
};

}  // namespace depthscope::cuda
