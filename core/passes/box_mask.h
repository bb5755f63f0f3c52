#pragma once

#include <cmath>

#include "core/passes/masks.h"
#include "core/passes/rays.h"

namespace depthscope {

// Table 0: the rays.
struct BoxMask {
  Pose to_box;  // from the camera's frame
  Vec3 half_size;

  [[nodiscard]] DS_PIXEL uint8_t at(int x, int y, const View<const float>& in,
                                    const Rays& rays) const {
    const Vec3 point = to_box.apply(rays.point(x, y, in.at(x, y)));
    const bool is_in_box = fabsf(point.x) <= half_size.x && fabsf(point.y) <= half_size.y &&
                           fabsf(point.z) <= half_size.z;
    return mask_level(in.at(x, y) > 0 && is_in_box);
  }
};

}  // namespace depthscope
