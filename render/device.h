#pragma once

#include <string>

#include "core/uuid.h"
#include "render/instance.h"

namespace depthscope::render {

// A physical device that can do all our drawing.
struct DeviceInfo {
  VkPhysicalDevice physical = VK_NULL_HANDLE;
  std::string name;
  Uuid uuid{};
  VkPhysicalDeviceType type = VK_PHYSICAL_DEVICE_TYPE_OTHER;
  uint32_t queue_family = 0;
  int max_image_side = 0;
  bool has_memory_fd = false;     // VK_KHR_external_memory_fd
  bool has_semaphore_fd = false;  // VK_KHR_external_semaphore_fd

  [[nodiscard]] bool is_cpu() const { return type == VK_PHYSICAL_DEVICE_TYPE_CPU; }
};

// Fastest kind first. With a surface, only the devices that can present to it.
std::vector<DeviceInfo> usable_devices(const Instance& instance,
                                       VkSurfaceKHR surface = VK_NULL_HANDLE);

// A logical device with one queue and timeline semaphores. The two export extensions are enabled
// where they exist. Any thread may create and destroy resources on it.
class Device {
 public:
  // Throws Error. The instance must outlive it.
  explicit Device(DeviceInfo info, bool presents = false);

  [[nodiscard]] VkDevice handle() const { return device_.get(); }
  [[nodiscard]] const DeviceInfo& info() const { return info_; }

  // Memory with all of `needed`, and with `preferred` too where there is such. `next` is chained
  // to the VkMemoryAllocateInfo.
  [[nodiscard]] Owned<VkDeviceMemory> allocate(const VkMemoryRequirements& requirements,
                                               VkMemoryPropertyFlags needed,
                                               VkMemoryPropertyFlags preferred,
                                               const void* next = nullptr) const;

 private:
  struct Destroy {
    void operator()(VkDevice device) const { vkDestroyDevice(device, nullptr); }
  };

  DeviceInfo info_;
  std::unique_ptr<VkDevice_T, Destroy> device_;
};

}  // namespace depthscope::render
