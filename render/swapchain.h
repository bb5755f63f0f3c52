#pragma once

#include <optional>

#include "render/canvas.h"
#include "render/tile_digests.h"

namespace depthscope::render {

// A window's images. It is rebuilt whenever the window's size changes.
class Swapchain {
 public:
  // Throws Error when the device cannot make them.
  Swapchain(const Device& device, Queue& queue, VkSurfaceKHR surface, Size window_size);
  ~Swapchain() { queue_.drain(); }
  Swapchain(const Swapchain&) = delete;
  Swapchain& operator=(const Swapchain&) = delete;

  [[nodiscard]] const RenderPass& pass() const { return pass_; }
  // The canvas for the next frame, or null when there is none just now. One that is given must be
  // drawn and passed to submit_and_present().
  const Canvas* acquire(Submission& submission, Size window_size);
  // Of the canvas that was acquired: what it holds, which is then taken to be `next`. It holds
  // nothing on a GPU, where drawing everything costs too little to be worth sparing.
  TileDigests exchange_contents(const TileDigests& next);
  // False when the picture may not have been shown, and should be drawn again. A device that is the
  // CPU draws while it presents, so when `more_follow` that is left to another thread.
  bool submit_and_present(bool more_follow);
  // After the fonts have changed, say.
  void forget_contents();

 private:
  struct Target {
    Owned<VkImageView> view;
    Canvas canvas;
    Owned<VkSemaphore> drawn;  // one an image, as nothing tells when a present is done with it
    TileDigests contents;
  };

  void rebuild(Size window_size);
  bool present();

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
