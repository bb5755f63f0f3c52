#include "app/commands/examine_drawing.h"

#include "interop/screen_path.h"

namespace depthscope {
namespace {

const char* type_name(VkPhysicalDeviceType type) {
  switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return "discrete";
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: return "integrated";
    case VK_PHYSICAL_DEVICE_TYPE_CPU: return "software";
    default: return "other";
  }
}

}  // namespace

void examine_drawing(const std::string& vulkan_device, nlohmann::ordered_json& report) {
  const render::Instance instance;
  for (const render::DeviceInfo& device : render::usable_devices(instance)) {
    report["vulkan"]["devices"].push_back({{"name", device.name},
                                           {"uuid", uuid_text(device.uuid)},
                                           {"type", type_name(device.type)},
                                           {"exports_memory", device.has_memory_fd},
                                           {"exports_semaphores", device.has_semaphore_fd}});
  }
  const interop::ScreenPath path =
      interop::choose_screen_path(instance, {.choice = vulkan_device}, BackendRequest::automatic);
  constexpr const char* keys[] = {"zero_copy", "host_copy", "cpu"};
  report["screen"] = {{"way", keys[static_cast<int>(path.way)]},
                      {"name", path.name},
                      {"device", path.device->info().name},
                      {"reason", path.reason}};
}

}  // namespace depthscope
