#pragma once

#include <optional>

#include "render/swapchain.h"

namespace depthscope::render {

struct DeviceRequest {
  VkSurfaceKHR surface = VK_NULL_HANDLE;  // none draws off screen only
  Size window;                            // its size in pixels
  std::string choice;        // the user's: a UUID, or part of a name, in any letter case
  std::optional<Uuid> uuid;  // only this one will do
};

// Those that the request allows, fastest kind first.
std::vector<DeviceInfo> allowed_devices(const Instance& instance, const DeviceRequest& request);

struct OpenDevice {
  std::unique_ptr<Device> device;
  std::unique_ptr<Queue> queue;
  std::unique_ptr<Swapchain> swapchain;  // null off screen
  std::string refusals;                  // of the devices that were tried before it

  void warn_of_refusals() const;
};

// The first that opens and makes the window's images: a laptop's second card may say that it can,
// and then refuse. Throws Error when none does. The instance must outlive it.
OpenDevice open_device(const Instance& instance, const DeviceRequest& request = {});

}  // namespace depthscope::render
