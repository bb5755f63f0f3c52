#pragma once

#include "cuda/backend.h"

namespace depthscope {

// Runs a frame on the backend under test, which has `plan` loaded, and gives the planes of
// plan->request.wanted as they are at the far end of the way that is tested.
using Route = std::function<std::vector<OwnedPlane>(const std::shared_ptr<const Plan>& plan,
                                                    const Frame& frame)>;

// Sends a few small frames of colour, depth and mask along `route`, with an edit between. Throws
// Error unless every byte equals the CPU backend's.
void self_test(Backend& backend, const Route& route);

// Why the device cannot be trusted to run passes; empty when it can.
std::string problem_of(const cuda::Device& device);

}  // namespace depthscope
