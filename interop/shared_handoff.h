#pragma once

#include "cuda/device.h"
#include "interop/handoff.h"

namespace depthscope::interop {

// Why kernels on `gpu` cannot write to the images of `device`, which has its UUID; empty when they
// can.
std::string why_not_shared(const render::Instance& instance, const render::Device& device,
                           const cuda::Device& gpu);

// Kernels on `gpu` write straight to the images that are drawn. Once the engine has moved to the
// CPU, it copies through the host.
std::unique_ptr<Handoff> make_shared_handoff(const render::Device& device, render::Queue& queue,
                                             const cuda::Device& gpu, size_t cameras);

}  // namespace depthscope::interop
