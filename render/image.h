#pragma once

#include "core/plane.h"
#include "render/buffer.h"

namespace depthscope::render {

struct ImageSpec {
  Size size;
  VkFormat format = VK_FORMAT_UNDEFINED;
  VkImageUsageFlags usage = 0;
  bool is_exported = false;  // its memory can be had as an opaque fd
  bool operator==(const ImageSpec&) const = default;
};

// The image that holds a plane: RGBA8, R8 or R32F, and 3 * height rows for a tensor.
ImageSpec plane_image_spec(Kind kind, Size size);

// Whether the device can export an image of this format and usage as an opaque fd.
bool can_export(const Device& device, const ImageSpec& spec);

// A 2D image with optimal tiling and one level, bound at offset 0 of a dedicated allocation. It
// starts in the UNDEFINED layout, and is in GENERAL whenever it is ready to be read.
class Image {
 public:
  Image() = default;
  // Throws Error when it is larger than the device allows.
  Image(const Device& device, const ImageSpec& spec);

  [[nodiscard]] const ImageSpec& spec() const { return spec_; }
  [[nodiscard]] Size size() const { return spec_.size; }
  [[nodiscard]] VkImage handle() const { return image_.get(); }
  [[nodiscard]] VkImageView view() const { return view_.get(); }
  [[nodiscard]] VkDeviceMemory memory() const { return memory_.get(); }
  [[nodiscard]] size_t allocation_bytes() const { return allocation_bytes_; }
  // A new file descriptor for an exported image's memory, which the caller owns.
  [[nodiscard]] int export_fd(const Device& device) const;

  // Whoever uploads it may say where its tightly packed rows still are in host memory. They must
  // stay there for as long as it is drawn.
  void set_host_copy(const std::byte* pixels) { host_copy_ = pixels; }
  [[nodiscard]] const std::byte* host_copy() const { return host_copy_; }

 private:
  const std::byte* host_copy_ = nullptr;
  ImageSpec spec_;
  size_t allocation_bytes_ = 0;
  Owned<VkDeviceMemory> memory_;
  Owned<VkImage> image_;
  Owned<VkImageView> view_;
};

Owned<VkImageView> make_image_view(const Device& device, VkImage image, VkFormat format);

inline constexpr VkImageSubresourceRange whole_image{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

}  // namespace depthscope::render
