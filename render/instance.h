#pragma once

#include <memory>
#include <span>

#include "render/vulkan.h"

namespace depthscope::render {

// Loads Vulkan. With DEPTHSCOPE_VALIDATE=1 in the environment it runs under the validation layers,
// synchronisation checks included, and their messages go to standard error.
class Instance {
 public:
  // `extensions` are those that a window system needs. Throws Error when there is no driver.
  explicit Instance(std::span<const char* const> extensions = {});

  [[nodiscard]] VkInstance handle() const { return instance_.get(); }

 private:
  struct Destroy {
    void operator()(VkInstance instance) const { vkDestroyInstance(instance, nullptr); }
  };

  std::unique_ptr<VkInstance_T, Destroy> instance_;
  Owned<VkDebugUtilsMessengerEXT, VkInstance> messenger_;
};

// The warnings and errors that the validation layers have raised in this process.
int validation_message_count();

}  // namespace depthscope::render
