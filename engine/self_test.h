#pragma once

#include "engine/engine.h"

namespace depthscope {

// Gives the wanted planes of the last frame as they are at the far end of a Receiver.
using FarEnd = std::function<std::vector<OwnedPlane>()>;

// Sends a few small frames of colour, depth and mask through a backend, and through `receiver` if
// there is one, with an edit between. Throws Error unless every byte equals the CPU backend's.
void self_test(const BackendMaker& make_backend, Receiver* receiver = nullptr,
               const FarEnd& far_end = {});

// Why the device cannot be trusted to run passes; empty when it can.
std::string problem_of(const cuda::Device& device);

}  // namespace depthscope
