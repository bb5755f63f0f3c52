#pragma once

#include <optional>

#include "render/queue.h"
#include "render/transfer.h"

namespace depthscope::render {

// An image that is filled once from the host, such as a table or a font. On a device that is the
// CPU it keeps its host copy.
class FixedImage {
 public:
  // `pixels` has tightly packed rows.
  FixedImage(const Device& device, Size size, VkFormat format, std::span<const std::byte> pixels);

  // Call outside the render pass, in each submission that reads it.
  void prepare(const Submission& submission);
  [[nodiscard]] const Image& image() const { return image_; }

 private:
  Image image_;
  HostBuffer staging_;
  std::optional<uint64_t> uploaded_in_;
};

}  // namespace depthscope::render
