#include "render/semaphore.h"

#include "core/error.h"

namespace depthscope::render {
namespace {

constexpr auto semaphore_fd = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT;
constexpr VkSemaphoreTypeCreateInfo timeline_type{
    .sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
    .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};

Owned<VkSemaphore> make_semaphore(const Device& device, const void* next) {
  const VkSemaphoreCreateInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = next};
  return make_owned(device.handle(), info, vkCreateSemaphore, vkDestroySemaphore,
                    "creating a semaphore");
}

}  // namespace

Owned<VkSemaphore> make_binary_semaphore(const Device& device) {
  return make_semaphore(device, nullptr);
}

Timeline::Timeline(const Device& device, bool is_exported) : device_(device.handle()) {
  const VkExportSemaphoreCreateInfo exported{
      .sType = VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO, .handleTypes = semaphore_fd};
  VkSemaphoreTypeCreateInfo type = timeline_type;
  if (is_exported) type.pNext = &exported;
  semaphore_ = make_semaphore(device, &type);
}

uint64_t Timeline::value() const {
  uint64_t reached = 0;
  check(vkGetSemaphoreCounterValue(device_, handle(), &reached), "reading a semaphore");
  return reached;
}

void Timeline::wait(uint64_t value) const {
  constexpr uint64_t minute_ns = 60'000'000'000;
  VkSemaphore semaphore = handle();
  const VkSemaphoreWaitInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                 .semaphoreCount = 1,
                                 .pSemaphores = &semaphore,
                                 .pValues = &value};
  const VkResult result = vkWaitSemaphores(device_, &info, minute_ns);
  if (result == VK_TIMEOUT) fail("the Vulkan device has stopped answering; start depthscope again");
  check(result, "waiting for a frame");
}

int Timeline::export_fd() const {
  const VkSemaphoreGetFdInfoKHR info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR,
                                     .semaphore = handle(),
                                     .handleType = semaphore_fd};
  int fd = -1;
  check(vkGetSemaphoreFdKHR(device_, &info, &fd), "exporting a semaphore");
  return fd;
}

bool can_export_timelines(const Device& device) {
  if (!device.info().has_semaphore_fd) return false;
  const VkPhysicalDeviceExternalSemaphoreInfo question{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_SEMAPHORE_INFO,
      .pNext = &timeline_type,
      .handleType = semaphore_fd};
  VkExternalSemaphoreProperties answer{.sType = VK_STRUCTURE_TYPE_EXTERNAL_SEMAPHORE_PROPERTIES};
  vkGetPhysicalDeviceExternalSemaphoreProperties(device.info().physical, &question, &answer);
  return (answer.externalSemaphoreFeatures & VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT) != 0;
}

}  // namespace depthscope::render
