#pragma once

#include <memory>
#include <optional>

#include "core/camera.h"
#include "core/raw_view.h"

namespace depthscope {

// An image as a source decoded it, and the camera that took it. `camera.size` equals `pixels.size`.
struct RawImage {
  RawView pixels;
  Camera camera;
  std::shared_ptr<const void> owner;  // keeps the pixels alive
};

// All that planning a chain needs to know about a frame.
struct FrameShape {
  Camera depth;
  std::optional<Camera> color;
  std::optional<Camera> mask;
  bool operator==(const FrameShape&) const = default;
};

// One depth image with what belongs to it. Copies share their pixels.
struct Frame {
  int64_t index = 0;
  int64_t stamp_ns = 0;
  int64_t color_stamp_ns = 0;
  bool restarts = false;  // nothing before it counts as history, as after a reconnection
  RawImage depth;
  std::optional<RawImage> color;
  std::optional<RawImage> mask;  // u8 grey

  [[nodiscard]] FrameShape shape() const {
    FrameShape cameras{depth.camera};
    if (color) cameras.color = color->camera;
    if (mask) cameras.mask = mask->camera;
    return cameras;
  }
  [[nodiscard]] size_t bytes() const {
    return depth.pixels.bytes() + (color ? color->pixels.bytes() : 0) +
           (mask ? mask->pixels.bytes() : 0);
  }
};

}  // namespace depthscope
