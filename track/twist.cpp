#include "track/twist.h"

#include <cmath>

namespace depthscope::track {

Pose pose_of(const Twist& twist) {
  const auto [x, y, z] = twist.turn * 0.5F;
  const float s = 2 / (1 + x * x + y * y + z * z);
  return {{1 - s * (y * y + z * z), s * (x * y - z), s * (x * z + y)},
          {s * (x * y + z), 1 - s * (x * x + z * z), s * (y * z - x)},
          {s * (x * z - y), s * (y * z + x), 1 - s * (x * x + y * y)},
          twist.shift};
}

Twist twist_of(const Pose& pose) {
  const auto& [x, y, z, shift] = pose;
  const float trace = x.x + y.y + z.z;
  return {shift, Vec3{z.y - y.z, x.z - z.x, y.x - x.y} * (2 / greater(1 + trace, 0.5F))};
}

Pose made_rigid(const Pose& pose) {
  const auto unit = [](Vec3 v) { return v * (1 / std::sqrt(dot(v, v))); };
  const Vec3 z = unit(pose.row_z), x = unit(cross(pose.row_y, z));
  return {x, cross(z, x), z, pose.translation};
}

}  // namespace depthscope::track
