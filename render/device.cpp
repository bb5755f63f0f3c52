#include "render/device.h"

#include <algorithm>
#include <optional>
#include <string_view>

#include "core/error.h"

namespace depthscope::render {
namespace {

std::optional<uint32_t> find_queue_family(VkPhysicalDevice physical, VkSurfaceKHR surface) {
  constexpr VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
  const auto families =
      enumerate<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, physical);
  for (uint32_t family = 0; family < families.size(); ++family) {
    VkBool32 presents = VK_TRUE;
    if (surface) vkGetPhysicalDeviceSurfaceSupportKHR(physical, family, surface, &presents);
    if (presents && (families[family].queueFlags & needed) == needed) return family;
  }
  return std::nullopt;
}

std::optional<DeviceInfo> describe(VkPhysicalDevice physical, VkSurfaceKHR surface) {
  VkPhysicalDeviceIDProperties identity{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
  VkPhysicalDeviceProperties2 all{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                  .pNext = &identity};
  vkGetPhysicalDeviceProperties(physical, &all.properties);
  if (all.properties.apiVersion < VK_API_VERSION_1_2) return std::nullopt;
  vkGetPhysicalDeviceProperties2(physical, &all);

  const auto extensions =
      enumerate<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, physical, nullptr);
  const auto has = [&](std::string_view name) {
    return std::ranges::any_of(extensions, [&](const auto& e) { return name == e.extensionName; });
  };
  const std::optional<uint32_t> family = find_queue_family(physical, surface);
  if (!family || !has(VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME)) return std::nullopt;
  if (surface && !has(VK_KHR_SWAPCHAIN_EXTENSION_NAME)) return std::nullopt;

  return DeviceInfo{.physical = physical,
                    .name = all.properties.deviceName,
                    .uuid = std::to_array(identity.deviceUUID),
                    .type = all.properties.deviceType,
                    .queue_family = *family,
                    .max_image_side = static_cast<int>(all.properties.limits.maxImageDimension2D),
                    .has_memory_fd = has(VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME),
                    .has_semaphore_fd = has(VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME)};
}

int rank(const DeviceInfo& device) {
  switch (device.type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return 0;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: return 1;
    case VK_PHYSICAL_DEVICE_TYPE_CPU: return 3;
    default: return 2;
  }
}

}  // namespace

std::vector<DeviceInfo> usable_devices(const Instance& instance, VkSurfaceKHR surface) {
  std::vector<DeviceInfo> devices;
  for (VkPhysicalDevice physical :
       enumerate<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance.handle())) {
    if (auto device = describe(physical, surface)) devices.push_back(*device);
  }
  std::ranges::stable_sort(devices, {}, rank);
  return devices;
}

Device::Device(DeviceInfo info, bool presents) : info_(std::move(info)) {
  std::vector<const char*> extensions{VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME};
  if (presents) extensions.push_back(VK_KHR_SWAPCHAIN_EXTENSION_NAME);
  if (info_.has_memory_fd) extensions.push_back(VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME);
  if (info_.has_semaphore_fd) extensions.push_back(VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME);

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = info_.queue_family,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkPhysicalDeviceVulkan12Features features{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .timelineSemaphore = VK_TRUE};
  const VkDeviceCreateInfo create{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .pNext = &features,
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queue,
                                  .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
                                  .ppEnabledExtensionNames = extensions.data()};
  VkDevice device = VK_NULL_HANDLE;
  check(vkCreateDevice(info_.physical, &create, nullptr, &device), "opening the device");
  device_.reset(device);
}

Owned<VkDeviceMemory> Device::allocate(const VkMemoryRequirements& requirements,
                                       VkMemoryPropertyFlags needed,
                                       VkMemoryPropertyFlags preferred, const void* next) const {
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(info_.physical, &memory);
  for (const VkMemoryPropertyFlags flags : {needed | preferred, needed}) {
    for (uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
      const bool is_allowed = (requirements.memoryTypeBits >> type & 1) != 0;
      if (!is_allowed || (memory.memoryTypes[type].propertyFlags & flags) != flags) continue;
      const VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                      .pNext = next,
                                      .allocationSize = requirements.size,
                                      .memoryTypeIndex = type};
      return make_owned(handle(), info, vkAllocateMemory, vkFreeMemory, "allocating memory");
    }
  }
  fail("{} has no memory of the kind that drawing needs; update its driver", info_.name);
}

}  // namespace depthscope::render
