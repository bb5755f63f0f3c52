#pragma once

#include <span>

#include "core/camera.h"
#include "core/preset.h"

namespace depthscope::viewer {

// The settings of a box_mask.
struct MaskBox {
  Vec3 center, size, degrees;

  static MaskBox of(const PassEntry& entry);
  // To the millimetre, and a tenth of a degree. Throws Error beyond what the pass accepts.
  void write(PassEntry& entry) const;
  // From its own frame, in which y points to its bottom.
  [[nodiscard]] Pose pose() const;
};

bool is_in_world(const PassEntry& box);

// `ground` leads from a frame in which the floor is y = 0 to that of the points, of which there is
// at least one. The boxes are level, and reach a little under the floor.
MaskBox box_round_all(std::span<const Vec3> points, const Pose& ground);
// The thing is what stands on the floor, joined to `seed` and near it. The points are those of a
// survey, whose gaps grow with the camera's `distance_m`.
MaskBox box_round_thing(std::span<const Vec3> points, const Pose& ground, Vec3 seed,
                        float distance_m);

}  // namespace depthscope::viewer
