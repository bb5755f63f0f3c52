#include "render/offscreen.h"

namespace depthscope::render {

constexpr VkFormat rgba = VK_FORMAT_R8G8B8A8_UNORM;

Offscreen::Offscreen(const Device& device, Size size)
    : pass_(device, rgba, VK_IMAGE_LAYOUT_GENERAL),
      image_(device,
             {size, rgba, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT}),
      canvas_(device, pass_, image_.view(), size),
      pixels_(device, size.area() * sizeof(Rgba), VK_BUFFER_USAGE_TRANSFER_DST_BIT) {}

OwnedPlane Offscreen::finish(Queue& queue, const Submission& submission) const {
  const Size size = image_.size();
  download(submission.commands(), image_, {0, 0, size}, pixels_);
  queue.submit();
  queue.progress().wait(submission.serial());
  return OwnedPlane({Kind::color, size, pixels_.data(), size.width * sizeof(Rgba)});
}

}  // namespace depthscope::render
