#pragma once

#include "interop/handoff.h"

namespace depthscope::interop {

// A frame as Vulkan sees it.
struct ShownFrame {
  int64_t index = -1;              // -1 before the first
  std::vector<OwnedPlane> planes;  // those of the plan's request, in its order
};

// On the drawing thread: takes the newest moment and copies one camera's images to the host.
ShownFrame read_back(const render::Device& device, render::Queue& queue, Handoff& handoff,
                     size_t camera = 0);

}  // namespace depthscope::interop
