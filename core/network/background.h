#pragma once

#include <functional>
#include <stop_token>

namespace depthscope {

// Runs `work`, which must own what it uses and throw nothing, on a thread that its caller need
// never wait for: ONNX Runtime cannot be interrupted while it loads, or within one operator.
std::stop_source in_background(std::function<void(const std::stop_token&)> work);

// Stops all such work, and waits for it. A program does so before its statics are destroyed.
void end_background_work();

}  // namespace depthscope
