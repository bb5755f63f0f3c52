#pragma once

#include "depthscope/engine.h"
#include "engine/backend_choice.h"

// Between the library's types, which are a promise, and ours, which may change.
namespace depthscope::library {

api::Camera to_api(const Camera& camera);
api::Frame to_api(const Frame& frame);
BackendRequest from_api(api::Backend backend);
// Shares the pixels. Throws Error for a frame that makes no sense.
Frame from_api(const api::Frame& frame);

// Gives the image a copy of its own, in host memory.
void copy_to_host(RawImage& image);

}  // namespace depthscope::library
