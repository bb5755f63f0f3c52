#pragma once

#include "interop/handoff.h"

namespace depthscope::interop {

// Copies planes through host memory, so it works with any backend and any Vulkan device.
std::unique_ptr<Handoff> make_host_handoff(const render::Device& device, render::Queue& queue,
                                           size_t cameras);
std::unique_ptr<Slot> make_host_slot(const render::Device& device);

}  // namespace depthscope::interop
