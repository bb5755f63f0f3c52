// A libvulkan.so.1 that passes every call to the real one, until the file that VULKAN_FAULT names
// appears. "lost N" then loses the device after N more submissions, and "full N" runs out of memory
// after N more allocations.
#include <dlfcn.h>

#include <atomic>
#include <cstdlib>
#include <fstream>
#include <string>

#include "replacement.h"

namespace {

struct Fault {
  const char* kind;
  std::atomic<int> calls = 0;
  std::atomic<bool> has_struck = false;

  bool strikes() {
    std::string asked;
    int spared = 0;
    if (std::ifstream(std::getenv("VULKAN_FAULT")) >> asked >> spared && asked == kind &&
        calls++ >= spared)
      has_struck = true;
    return has_struck;
  }
} lost{"lost"}, full{"full"};

PFN_vkQueueSubmit real_submit;
PFN_vkAllocateMemory real_allocate;

VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo* infos, VkFence fence) {
  return lost.strikes() ? VK_ERROR_DEVICE_LOST : real_submit(queue, count, infos, fence);
}

VkResult allocate(VkDevice device, const VkMemoryAllocateInfo* info,
                  const VkAllocationCallbacks* callbacks, VkDeviceMemory* memory) {
  return full.strikes() ? VK_ERROR_OUT_OF_DEVICE_MEMORY
                        : real_allocate(device, info, callbacks, memory);
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char* name) {
  static const auto real = reinterpret_cast<PFN_vkGetInstanceProcAddr>(
      dlsym(dlopen(REAL_LOADER, RTLD_NOW), "vkGetInstanceProcAddr"));
  const PFN_vkVoidFunction found = real(instance, name);
  if (std::string_view(name) == "vkQueueSubmit") return replace(found, real_submit, submit);
  if (std::string_view(name) == "vkAllocateMemory") return replace(found, real_allocate, allocate);
  return pretend(name, found);
}
