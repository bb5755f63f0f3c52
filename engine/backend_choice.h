#pragma once

#include "core/backend.h"

namespace depthscope {

enum class BackendRequest { automatic, cuda, cpu };

struct BackendChoice {
  std::string name;  // "cpu" or "cuda"
  BackendMaker make_backend;
  std::string reason;  // why this one
};

// For work with no display. Asking for CUDA without a usable GPU throws Error.
BackendChoice choose_backend(BackendRequest request);

// For when CUDA cannot be used. Throws Error if it was asked for by name.
void require_cpu_allowed(BackendRequest request, const std::string& cuda_problem);

}  // namespace depthscope
