#pragma once

#include <cstddef>

#include "render/device.h"

namespace depthscope::render {

// A buffer in coherent host memory, mapped for as long as it lives.
class HostBuffer {
 public:
  HostBuffer() = default;
  HostBuffer(const Device& device, size_t bytes, VkBufferUsageFlags usage);

  [[nodiscard]] VkBuffer handle() const { return buffer_.get(); }
  [[nodiscard]] std::byte* data() const { return data_; }
  [[nodiscard]] size_t bytes() const { return bytes_; }

 private:
  Owned<VkDeviceMemory> memory_;
  Owned<VkBuffer> buffer_;
  std::byte* data_ = nullptr;
  size_t bytes_ = 0;
};

}  // namespace depthscope::render
