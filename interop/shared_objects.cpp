#include "interop/shared_objects.h"

#include "render/transfer.h"

namespace depthscope::interop {
namespace {

// A transfer of ownership belongs to no narrower stage, and has no access on the far side.
constexpr render::ImageUse with_cuda{VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, VK_IMAGE_LAYOUT_GENERAL,
                                     VK_QUEUE_FAMILY_EXTERNAL};

render::ImageUse with_vulkan(const render::Device& device) {
  render::ImageUse use = render::use::read;
  use.queue_family = device.info().queue_family;
  return use;
}

}  // namespace

SharedTimeline::SharedTimeline(const render::Device& device, int cuda_ordinal)
    : vulkan(device, true), cuda(cuda::import_timeline(cuda_ordinal, vulkan.export_fd())) {}

render::ImageSpec shared_image_spec(const render::Device& device, Kind kind, Size size) {
  render::ImageSpec spec = render::plane_image_spec(kind, size);
  spec.is_exported = true;
  // No shader stores to it, but this tells the driver that something will, where the format can.
  render::ImageSpec stored = spec;
  stored.usage |= VK_IMAGE_USAGE_STORAGE_BIT;
  return render::can_export(device, stored) ? stored : spec;
}

SharedImage::SharedImage(const render::Device& device, int cuda_ordinal, Kind kind, Size size)
    : device_(device),
      kind_(kind),
      size_(size),
      image_(device, shared_image_spec(device, kind, size)),
      imported_(cuda::import_image(
          cuda_ordinal, {image_.export_fd(device), image_.allocation_bytes(), kind, size})) {}

void SharedImage::stage(const PlaneView& pixels) { stage_plane(device_, pixels, first_pixels_); }

uint64_t SharedImage::start_writing() {
  first_pixels_ = {};
  return imported_->surface();
}

void SharedImage::acquire(VkCommandBuffer commands) const {
  if (is_lent_) {
    barrier(commands, image_, with_cuda, with_vulkan(device_));
  } else {
    upload(commands, first_pixels_, image_);
  }
}

void SharedImage::release(VkCommandBuffer commands) {
  barrier(commands, image_, with_vulkan(device_), with_cuda);
  is_lent_ = true;
}

}  // namespace depthscope::interop
