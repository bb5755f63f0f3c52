#pragma once

#include "core/camera.h"

namespace depthscope {

// A table of what each pixel sees, as x/z and y/z; NaN where the lens model has no inverse. It
// holds every x/z in padded rows, then every y/z.
struct Rays {
  const float* table;
  Size size;

  [[nodiscard]] DS_PIXEL int stride() const { return round_up(size.width, row_padding); }
  [[nodiscard]] DS_PIXEL const float* across(int y) const {
    return table + static_cast<size_t>(y) * stride();
  }
  [[nodiscard]] DS_PIXEL const float* down(int y) const { return across(size.height + y); }
  // As planes, for map_pixels.
  [[nodiscard]] View<const float> across() const {
    return {across(0), size.width, size.height, stride()};
  }
  [[nodiscard]] View<const float> down() const {
    return {down(0), size.width, size.height, stride()};
  }
  [[nodiscard]] DS_PIXEL Vec3 point(int x, int y, float depth) const {
    return {across(y)[x] * depth, down(y)[x] * depth, depth};
  }
};

}  // namespace depthscope
