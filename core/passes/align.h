#pragma once

#include <cmath>

#include "core/passes/rays.h"

namespace depthscope {

// Where one depth pixel lands in the other camera.
struct Footprint {
  int left = 0, top = 0, right = -1, bottom = -1;  // the pixels that it covers, ends included
  int centre_x = -1, centre_y = -1;                // may be off the picture
  float z = 0;
};

// Table 0: the rays through the corners of the depth camera's pixels.
struct Align {
  enum class Way {
    move_depth,  // `in` is the depth
    carry,       // the depth shares `in`'s camera
    fetch,       // the depth shares the output's camera
  };

  // Closes the cracks that would open between neighbours on a slanted or noisy surface.
  static constexpr float overlap_px = 0.125F;
  static constexpr float max_z = 1e9F;
  // A point this many times as far as the nearest at its pixel is hidden.
  static constexpr float hidden_ratio = 1.05F;

  Way way;
  Size depth_size;
  Camera other;  // the camera that the depth is not in
  Pose to_other;
  float ray_limit_squared;
  float max_footprint_px;
  int is_distorted;

  [[nodiscard]] DS_PIXEL Rays corners(const float* table) const {
    return {table, {depth_size.width + 1, depth_size.height + 1}};
  }

  [[nodiscard]] DS_PIXEL Footprint footprint(const float* table, int x, int y, float depth) const {
    if (depth == 0) return {};
    Vec2 low{max_z, max_z}, high{-max_z, -max_z};
    float z_sum = 0;
    for (int corner = 0; corner < 4; ++corner) {
      const Vec3 point =
          to_other.apply(corners(table).point(x + corner % 2, y + corner / 2, depth));
      const float inverse = 1 / point.z;
      Vec2 at{point.x * inverse, point.y * inverse};
      if (!(point.z > 0 && point.z < max_z && at.x * at.x + at.y * at.y <= ray_limit_squared))
        return {};
      if (is_distorted != 0) at = other.distortion.apply(at);
      low = {lesser(low.x, at.x), lesser(low.y, at.y)};
      high = {greater(high.x, at.x), greater(high.y, at.y)};
      if (corner % 3 == 0) z_sum += point.z;
    }
    const float left = low.x * other.fx + other.cx, right = high.x * other.fx + other.cx;
    const float top = low.y * other.fy + other.cy, bottom = high.y * other.fy + other.cy;
    if (!(greater(fabsf(right - left), fabsf(bottom - top)) <= max_footprint_px)) return {};
    const auto width = static_cast<float>(other.size.width);
    const auto height = static_cast<float>(other.size.height);
    return {static_cast<int>(clamped(ceilf(lesser(left, right) - overlap_px), 0.0F, width)),
            static_cast<int>(clamped(ceilf(lesser(top, bottom) - overlap_px), 0.0F, height)),
            static_cast<int>(clamped(floorf(greater(left, right) + overlap_px), -1.0F, width - 1)),
            static_cast<int>(clamped(floorf(greater(top, bottom) + overlap_px), -1.0F, height - 1)),
            static_cast<int>(clamped(floorf((left + right) * 0.5F + 0.5F), -1.0F, width)),
            static_cast<int>(clamped(floorf((top + bottom) * 0.5F + 0.5F), -1.0F, height)),
            z_sum * 0.5F};
  }

  // `nearest` is 0 where nothing covers the pixel.
  [[nodiscard]] DS_PIXEL static bool is_hidden(float z, float nearest) {
    return nearest > 0 && z > nearest * hidden_ratio;
  }
};

}  // namespace depthscope
