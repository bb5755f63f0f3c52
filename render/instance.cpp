#include "render/instance.h"

#include <atomic>
#include <cstdlib>
#include <string_view>

#include "core/error.h"

namespace depthscope::render {
namespace {

std::atomic<int> message_count{0};

bool wants_validation() {
  const char* setting = std::getenv("DEPTHSCOPE_VALIDATE");
  return setting != nullptr && std::string_view(setting) == "1";
}

VKAPI_ATTR VkBool32 VKAPI_CALL report(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                      VkDebugUtilsMessageTypeFlagsEXT /*types*/,
                                      const VkDebugUtilsMessengerCallbackDataEXT* message,
                                      void* /*user*/) {
  ++message_count;
  fmt::print(stderr, "validation: {}\n", message->pMessage);
  return VK_FALSE;
}

constexpr VkDebugUtilsMessengerCreateInfoEXT messenger_info{
    .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
    .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                       VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
    .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                   VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
    .pfnUserCallback = report};

[[noreturn]] void fail_without_driver() {
  fail(
      "no Vulkan driver was found; install your GPU's driver, or mesa-vulkan-drivers to draw on "
      "the CPU");
}

}  // namespace

Instance::Instance(std::span<const char* const> extensions) {
  if (volkInitialize() != VK_SUCCESS) fail_without_driver();

  const bool validates = wants_validation();
  std::vector<const char*> names(extensions.begin(), extensions.end());
  if (validates) {
    names.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
    names.push_back(VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME);
  }
  const char* const layer = "VK_LAYER_KHRONOS_validation";
  const auto synchronisation = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
  const VkValidationFeaturesEXT features{.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                         .pNext = &messenger_info,
                                         .enabledValidationFeatureCount = 1,
                                         .pEnabledValidationFeatures = &synchronisation};
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .pApplicationName = "depthscope",
                                      .apiVersion = VK_API_VERSION_1_2};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pNext = validates ? &features : nullptr,
                                  .pApplicationInfo = &application,
                                  .enabledLayerCount = validates ? 1U : 0U,
                                  .ppEnabledLayerNames = &layer,
                                  .enabledExtensionCount = static_cast<uint32_t>(names.size()),
                                  .ppEnabledExtensionNames = names.data()};
  VkInstance instance = VK_NULL_HANDLE;
  const VkResult result = vkCreateInstance(&info, nullptr, &instance);
  if (result == VK_ERROR_INCOMPATIBLE_DRIVER) fail_without_driver();
  if (result == VK_ERROR_LAYER_NOT_PRESENT) {
    fail(
        "DEPTHSCOPE_VALIDATE is set but the validation layers are missing; install "
        "vulkan-validationlayers");
  }
  check(result, "starting");
  // Device functions are loaded through the instance too, so they serve any number of devices.
  volkLoadInstance(instance);
  instance_.reset(instance);
  if (validates) {
    messenger_ = make_owned(instance, messenger_info, vkCreateDebugUtilsMessengerEXT,
                            vkDestroyDebugUtilsMessengerEXT, "starting validation");
  }
}

int validation_message_count() { return message_count; }

}  // namespace depthscope::render
