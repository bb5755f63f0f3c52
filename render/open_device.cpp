#include "render/open_device.h"

#include "core/error.h"
#include "core/text.h"
#include "core/warning.h"

namespace depthscope::render {
namespace {

bool is_chosen(const DeviceInfo& device, const std::string& choice) {
  const std::string wanted = lower_case(choice), uuid = uuid_text(device.uuid);
  return wanted == uuid || wanted == "gpu-" + uuid ||
         lower_case(device.name).find(wanted) != std::string::npos;
}

const char* job_of(const DeviceRequest& request) {
  return request.surface ? "draw to the window" : "draw";
}

void require_choice(const Instance& instance, const DeviceRequest& request) {
  std::vector<std::string> names;
  for (const DeviceInfo& device : usable_devices(instance, request.surface)) {
    if (is_chosen(device, request.choice)) return;
    names.push_back("'" + device.name + "'");
  }
  if (names.empty()) return;
  fail("--vulkan-device {}: no device of that name or UUID can {}; choose {}", request.choice,
       job_of(request), list_choices(names));
}

}  // namespace

std::vector<DeviceInfo> allowed_devices(const Instance& instance, const DeviceRequest& request) {
  std::vector<DeviceInfo> devices = usable_devices(instance, request.surface);
  std::erase_if(devices, [&](const DeviceInfo& device) {
    return !is_chosen(device, request.choice) || request.uuid.value_or(device.uuid) != device.uuid;
  });
  return devices;
}

void OpenDevice::warn_of_refusals() const {
  if (!refusals.empty()) warn(fmt::format("{} draws, because {}", device->info().name, refusals));
}

OpenDevice open_device(const Instance& instance, const DeviceRequest& request) {
  require_choice(instance, request);
  std::string refusals;
  for (const DeviceInfo& info : allowed_devices(instance, request)) {
    try {
      OpenDevice opened{std::make_unique<Device>(info, request.surface != VK_NULL_HANDLE)};
      opened.queue = std::make_unique<Queue>(*opened.device);
      if (request.surface) {
        opened.swapchain = std::make_unique<Swapchain>(*opened.device, *opened.queue,
                                                       request.surface, request.window);
      }
      opened.refusals = refusals;
      return opened;
    } catch (const Error& error) {
      refusals += fmt::format("{}{} cannot {}: {}", refusals.empty() ? "" : ". ", info.name,
                              job_of(request), error.what());
    }
  }
  if (!refusals.empty()) throw Error(refusals);
  fail(
      "no device here can {} with Vulkan 1.2 and push descriptors; update your GPU's driver, or "
      "install mesa-vulkan-drivers to draw on the CPU",
      job_of(request));
}

}  // namespace depthscope::render
