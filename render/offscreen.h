#pragma once

#include "core/owned_plane.h"
#include "render/canvas.h"

namespace depthscope::render {

// A canvas with no window, whose pixels come back to the host.
class Offscreen {
 public:
  Offscreen(const Device& device, Size size);

  [[nodiscard]] const RenderPass& pass() const { return pass_; }
  [[nodiscard]] const Canvas& canvas() const { return canvas_; }
  // Submits what has been recorded, waits for it, and gives the picture as a colour plane.
  OwnedPlane finish(Queue& queue, const Submission& submission) const;

 private:
  RenderPass pass_;
  Image image_;
  Canvas canvas_;
  HostBuffer pixels_;
};

}  // namespace depthscope::render
