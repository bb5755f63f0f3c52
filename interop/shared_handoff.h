#pragma once

#include "engine/fallback_backend.h"
#include "interop/handoff.h"

namespace depthscope::interop {

// Why kernels on `gpu` cannot write to the images of `device`, which has its UUID; empty when they
// can.
std::string why_not_shared(const render::Instance& instance, const render::Device& device,
                           const cuda::Device& gpu);

// Kernels write straight to the images that are drawn. It serves only `backend`, which runs on
// `gpu`, and copies through the host once that has moved to the CPU. Throws Error.
std::unique_ptr<Handoff> make_shared_handoff(const render::Device& device, render::Queue& queue,
                                             const cuda::Device& gpu,
                                             std::shared_ptr<FallbackBackend> backend);

}  // namespace depthscope::interop
