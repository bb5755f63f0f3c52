#include "engine/backend_choice.h"

#include "core/error.h"
#include "cpu/backend.h"

namespace depthscope {

BackendChoice choose_backend(BackendRequest request) {
  if (request == BackendRequest::cuda) fail("this build has no CUDA; use --backend cpu");
  return {cpu::make_backend(), request == BackendRequest::cpu ? "asked for" : "built without CUDA"};
}

}  // namespace depthscope
