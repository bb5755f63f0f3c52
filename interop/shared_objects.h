#pragma once

#include "cuda/imports.h"
#include "render/image.h"
#include "render/semaphore.h"

// Objects that Vulkan exports and CUDA imports. CUDA's side is declared last, so it goes first.
namespace depthscope::interop {

struct SharedTimeline {
  SharedTimeline(const render::Device& device, int cuda_ordinal);

  render::Timeline vulkan;
  std::unique_ptr<cuda::ImportedTimeline> cuda;
};

render::ImageSpec shared_image_spec(const render::Device& device, Kind kind, Size size);

// One plane's image. Kernels may write to it only after Vulkan has given it a layout and released
// it, which takes the drawing thread. So its first pixels come through the host, by stage().
class SharedImage {
 public:
  SharedImage(const render::Device& device, int cuda_ordinal, Kind kind, Size size);

  [[nodiscard]] const render::Image& vulkan() const { return image_; }
  [[nodiscard]] bool holds(Kind kind, Size size) const { return kind == kind_ && size == size_; }
  // Whether it has been released to CUDA.
  [[nodiscard]] bool is_lent() const { return is_lent_; }

  // Until it is lent: the pixels for the next acquire().
  void stage(const PlaneView& pixels);
  // Once it is lent, and the submissions that used it are complete: the surface for kernels.
  uint64_t start_writing();

  // Takes it from CUDA, ready to be read, and hands it back.
  void acquire(VkCommandBuffer commands) const;
  void release(VkCommandBuffer commands);

 private:
  const render::Device& device_;
  Kind kind_;
  Size size_;
  bool is_lent_ = false;
  render::HostBuffer first_pixels_;
  render::Image image_;
  std::unique_ptr<cuda::ImportedImage> imported_;
};

}  // namespace depthscope::interop
