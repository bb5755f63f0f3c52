#pragma once

#include <cmath>

#include "core/call.h"
#include "core/passes/masks.h"
#include "core/passes/rays.h"

namespace depthscope {

// From the box's own frame, for the settings `center` and `rotation`.
Pose box_pose(Vec3 center, Vec3 degrees);

// Table 0: the rays.
struct BoxMask {
  enum class FixedTo { rig, world };

  FixedTo fixed_to;
  Pose to_rig;  // from the camera's frame
  Pose to_box;  // from the world's frame, or for a box on the rig, straight from the camera's
  Vec3 half_size;

  [[nodiscard]] DS_PIXEL bool holds(Vec3 point) const {
    const Vec3 within = to_box.apply(point);
    return fabsf(within.x) <= half_size.x && fabsf(within.y) <= half_size.y &&
           fabsf(within.z) <= half_size.z;
  }

  [[nodiscard]] DS_PIXEL uint8_t apply(float depth, float across, float down) const {
    const bool is_held = holds({across * depth, down * depth, depth});
    return mask_level(depth > 0 && is_held);
  }
  [[nodiscard]] DS_PIXEL uint8_t apply(float depth, float across, float down,
                                       const Motion& motion) const {
    const bool is_held =
        holds(motion.rig_to_world.apply(to_rig.apply({across * depth, down * depth, depth})));
    return mask_level(depth > 0 && is_held && motion.is_known);
  }
};

void compute_box_mask(const auto& loops, const Call& call) {
  const auto& pass = call.parameters<BoxMask>();
  const auto in = call.in[0].as<const float>();
  const Rays rays{call.table<float>(), call.out.size};
  if (pass.fixed_to == BoxMask::FixedTo::world)
    return loops.map_pixels(pass, in, rays.across(), rays.down(), call.motion);
  loops.map_pixels(pass, in, rays.across(), rays.down());
}

}  // namespace depthscope
