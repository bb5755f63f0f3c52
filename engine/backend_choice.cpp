#include "engine/backend_choice.h"

#include "cpu/backend.h"
#include "engine/kernel_trust.h"
#include "engine/self_test.h"

namespace depthscope {

BackendChoice choose_backend(BackendRequest request) {
  if (request == BackendRequest::cpu)
    return {"cpu", cpu::make_backend, "asked for with --backend cpu"};
  const cuda::Survey survey = cuda::survey_devices();
  std::string first_problem = survey.problem;
  for (const cuda::Device& device : survey.devices) {
    const std::string problem = problem_of(device);
    if (problem.empty())
      return {"cuda", trusting_backends(device), device.name + " passed its self-test"};
    if (first_problem.empty()) first_problem = problem;
  }
  require_cpu_allowed(request, first_problem);
  return {"cpu", cpu::make_backend, first_problem};
}

void require_cpu_allowed(BackendRequest request, const std::string& cuda_problem) {
  if (request != BackendRequest::cuda) return;
  const bool has_remedy = cuda_problem.find("; ") != std::string::npos;
  fail("--backend cuda cannot be had: {}{}", cuda_problem, has_remedy ? "" : "; use --backend cpu");
}

}  // namespace depthscope
