#include "interop/screen_path.h"

#include "core/error.h"
#include "cpu/backend.h"
#include "interop/host_handoff.h"

namespace depthscope::interop {

ScreenPath choose_screen_path(const render::Instance& instance, VkSurfaceKHR surface,
                              BackendRequest request) {
  if (request == BackendRequest::cuda) fail("this build cannot draw from CUDA; use --backend cpu");
  ScreenPath path{.name = "CPU",
                  .reason = request == BackendRequest::cpu ? "asked for with --backend cpu"
                                                           : "this build cannot draw from CUDA"};
  path.device = std::make_unique<render::Device>(instance, render::DeviceRequest{surface});
  path.queue = std::make_unique<render::Queue>(*path.device);
  path.make_backend = cpu::make_backend;
  path.backend = path.make_backend();
  path.make_handoff = [&device = *path.device, &queue = *path.queue](const auto& /*backend*/) {
    return make_host_handoff(device, queue);
  };
  path.handoff = path.make_handoff(path.backend);
  return path;
}

}  // namespace depthscope::interop
