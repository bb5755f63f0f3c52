// Drivers that behave otherwise than lavapipe, as the words in VULKAN_PRETENDS ask:
//   gpu        it is a discrete GPU
//   laptop     a discrete card comes first, which offers to draw to the window and then refuses
//   not_ready  every fifth wait for the window's next image ends as older Mesa's do on Wayland
#include <cstdlib>
#include <cstring>

#include "replacement.h"

namespace {

bool pretends(std::string_view word) {
  const char* words = std::getenv("VULKAN_PRETENDS");
  return words != nullptr && std::string_view(words).find(word) != std::string_view::npos;
}

// The laptop's card is the first real device under another handle.
char card_tag;
VkPhysicalDevice_T* const card = reinterpret_cast<VkPhysicalDevice>(&card_tag);
VkPhysicalDevice behind_card;
VkDevice opened_card;

VkPhysicalDevice real_device(VkPhysicalDevice given) { return given == card ? behind_card : given; }

// The loader's function of one name. Several have one type, so `Tag` tells them apart.
template <int Tag, class Function>
struct Unmasked;
template <int Tag, class Result, class... Rest>
struct Unmasked<Tag, Result (*)(VkPhysicalDevice, Rest...)> {
  static inline Result (*real)(VkPhysicalDevice, Rest...);
  static Result call(VkPhysicalDevice given, Rest... rest) {
    return real(real_device(given), rest...);
  }
};

PFN_vkEnumeratePhysicalDevices real_enumerate;
PFN_vkGetPhysicalDeviceProperties2 real_describe;
PFN_vkCreateDevice real_open;
PFN_vkCreateSwapchainKHR real_make_swapchain;
PFN_vkAcquireNextImageKHR real_acquire;

VkResult enumerate(VkInstance instance, uint32_t* count, VkPhysicalDevice* devices) {
  if (!pretends("laptop")) return real_enumerate(instance, count, devices);
  if (devices != nullptr) --*count;
  const VkResult result = real_enumerate(instance, count, devices ? devices + 1 : nullptr);
  ++*count;
  if (devices != nullptr) {
    behind_card = devices[1];
    devices[0] = card;
  }
  return result;
}

void describe(VkPhysicalDevice given, VkPhysicalDeviceProperties2* all) {
  real_describe(real_device(given), all);
  if (given == card) std::strcpy(all->properties.deviceName, "Refusing Card");
  if (given == card || pretends("gpu"))
    all->properties.deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
}

VkResult open_device(VkPhysicalDevice given, const VkDeviceCreateInfo* info,
                     const VkAllocationCallbacks* callbacks, VkDevice* device) {
  const VkResult result = real_open(real_device(given), info, callbacks, device);
  opened_card = given == card ? *device : VK_NULL_HANDLE;
  return result;
}

VkResult make_swapchain(VkDevice device, const VkSwapchainCreateInfoKHR* info,
                        const VkAllocationCallbacks* callbacks, VkSwapchainKHR* swapchain) {
  if (device == opened_card) return VK_ERROR_INITIALIZATION_FAILED;
  return real_make_swapchain(device, info, callbacks, swapchain);
}

VkResult acquire(VkDevice device, VkSwapchainKHR swapchain, uint64_t timeout, VkSemaphore semaphore,
                 VkFence fence, uint32_t* index) {
  static int calls = 0;
  if (pretends("not_ready") && ++calls % 5 == 0) return VK_NOT_READY;
  return real_acquire(device, swapchain, timeout, semaphore, fence, index);
}

}  // namespace

PFN_vkVoidFunction pretend(std::string_view name, PFN_vkVoidFunction found) {
  if (name == "vkEnumeratePhysicalDevices") return replace(found, real_enumerate, enumerate);
  if (name == "vkGetPhysicalDeviceProperties2") return replace(found, real_describe, describe);
  if (name == "vkCreateDevice") return replace(found, real_open, open_device);
  if (name == "vkCreateSwapchainKHR") return replace(found, real_make_swapchain, make_swapchain);
  if (name == "vkAcquireNextImageKHR") return replace(found, real_acquire, acquire);
#define UNMASK(function)                                 \
  if (name == #function) {                               \
    using Wrapper = Unmasked<__LINE__, PFN_##function>;  \
    return replace(found, Wrapper::real, Wrapper::call); \
  }
  UNMASK(vkEnumerateDeviceExtensionProperties)
  UNMASK(vkGetPhysicalDeviceProperties)
  UNMASK(vkGetPhysicalDeviceQueueFamilyProperties)
  UNMASK(vkGetPhysicalDeviceMemoryProperties)
  UNMASK(vkGetPhysicalDeviceFormatProperties)
  UNMASK(vkGetPhysicalDeviceSurfaceSupportKHR)
  UNMASK(vkGetPhysicalDeviceSurfaceFormatsKHR)
  UNMASK(vkGetPhysicalDeviceSurfaceCapabilitiesKHR)
  UNMASK(vkGetPhysicalDeviceSurfacePresentModesKHR)
  return found;
}
