#pragma once

#include "render/canvas.h"

namespace depthscope::render {

// A window's images. It is rebuilt whenever the window's size changes.
class Swapchain {
 public:
  Swapchain(const Device& device, Queue& queue, VkSurfaceKHR surface);
  ~Swapchain() { queue_.drain(); }
  Swapchain(const Swapchain&) = delete;
  Swapchain& operator=(const Swapchain&) = delete;

  [[nodiscard]] const RenderPass& pass() const { return pass_; }
  // The canvas for the next frame, or null when there is none just now. One that is given must be
  // drawn and passed to submit_and_present().
  const Canvas* acquire(Submission& submission, Size window_size);
  // False when the picture may not have been shown, and should be drawn again.
  bool submit_and_present();

 private:
  struct Target {
    Owned<VkImageView> view;
    Canvas canvas;
    Owned<VkSemaphore> drawn;  // one an image, as nothing tells when a present is done with it
  };

  void rebuild(Size window_size);

  const Device& device_;
  Queue& queue_;
  VkSurfaceKHR surface_;
  VkSurfaceFormatKHR format_;
  RenderPass pass_;
  std::array<Owned<VkSemaphore>, frames_in_flight> acquired_;
  Owned<VkSwapchainKHR> swapchain_;
  std::vector<Target> targets_;
  std::optional<Size> built_for_;  // none when it is out of date
  uint32_t current_ = 0;
};

}  // namespace depthscope::render
