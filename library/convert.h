#pragma once

#include "depthscope/engine.h"
#include "engine/backend_choice.h"

// Between the library's types, which are a promise, and ours, which may change.
namespace depthscope::library {

api::Camera to_api(const Camera& camera);
api::Frame to_api(const Frame& frame);
BackendRequest from_api(api::Backend backend);
// Shares the pixels, and reuses the memory of `own`. Throws Error for a frame that makes no sense.
void from_api(const api::Frame& frame, Frame& own);

}  // namespace depthscope::library
