#pragma once

#include "render/device.h"

namespace depthscope::render {

Owned<VkSemaphore> make_binary_semaphore(const Device& device);

// A timeline semaphore that starts at 0. Any thread may use it.
class Timeline {
 public:
  // An exported one can be had as an opaque fd.
  explicit Timeline(const Device& device, bool is_exported = false);

  [[nodiscard]] VkSemaphore handle() const { return semaphore_.get(); }
  [[nodiscard]] uint64_t value() const;
  // Throws Error when the value does not come within a minute.
  void wait(uint64_t value) const;
  // A new file descriptor for an exported one, which the caller owns.
  [[nodiscard]] int export_fd() const;

 private:
  VkDevice device_;
  Owned<VkSemaphore> semaphore_;
};

bool can_export_timelines(const Device& device);

}  // namespace depthscope::render
