#include "core/camera.h"

#include <cmath>
#include <limits>

#include "core/parallel.h"

namespace depthscope {
namespace {

// Newton's method, with a Jacobian from differences. Fixed-point iteration, the usual choice,
// does not converge in the corners of wide lenses.
Vec2 undistort(const Distortion& lens, Vec2 bent) {
  constexpr float nudge = 1e-3F;
  Vec2 ideal = bent;
  for (int round = 0; round < 24; ++round) {
    const Vec2 at = lens.apply(ideal);
    const float miss_x = bent.x - at.x, miss_y = bent.y - at.y;
    const Vec2 right = lens.apply({ideal.x + nudge, ideal.y});
    const Vec2 below = lens.apply({ideal.x, ideal.y + nudge});
    const float a = right.x - at.x, b = below.x - at.x, c = right.y - at.y, d = below.y - at.y;
    const float determinant = a * d - b * c;
    if (!(determinant > 0 && a > 0)) break;  // past the fold
    if (std::abs(miss_x) + std::abs(miss_y) < 2e-6F) return ideal;
    ideal.x += (d * miss_x - b * miss_y) * nudge / determinant;
    ideal.y += (a * miss_y - c * miss_x) * nudge / determinant;
  }
  constexpr float none = std::numeric_limits<float>::quiet_NaN();
  return {none, none};
}

}  // namespace

Pose Pose::inverse() const {
  Pose back{{row_x.x, row_y.x, row_z.x}, {row_x.y, row_y.y, row_z.y}, {row_x.z, row_y.z, row_z.z}};
  back.translation = Vec3{} - back.rotate(translation);
  return back;
}

bool is_rigid(const Pose& pose) {
  const Vec3 miss = cross(pose.row_x, pose.row_y) - pose.row_z;
  const auto is_unit = [](Vec3 row) { return std::abs(dot(row, row) - 1) < 0.02F; };
  return is_unit(pose.row_x) && is_unit(pose.row_y) && is_unit(pose.row_z) &&
         dot(miss, miss) < 1e-3F;
}

std::array<float, 12> matrix_of(const Pose& pose) {
  const auto& [x, y, z, t] = pose;
  return {x.x, x.y, x.z, t.x, y.x, y.y, y.z, t.y, z.x, z.y, z.z, t.z};
}

Vec2 Camera::ray(Vec2 pixel) const {
  const Vec2 bent{(pixel.x - cx) / fx, (pixel.y - cy) / fy};
  return is_distorted() ? undistort(distortion, bent) : bent;
}

Vec3 Camera::unproject(Vec2 pixel, float depth_m) const {
  const Vec2 direction = ray(pixel);
  return {direction.x * depth_m, direction.y * depth_m, depth_m};
}

Camera Camera::resized(Size new_size) const {
  if (new_size == size) return *this;
  const float across = static_cast<float>(new_size.width) / size.width;
  const float down = static_cast<float>(new_size.height) / size.height;
  return {
      new_size,   fx * across, fy * down, (cx + 0.5F) * across - 0.5F, (cy + 0.5F) * down - 0.5F,
      distortion, to_rig};
}

float Camera::ray_limit_squared() const {
  if (!is_distorted()) return std::numeric_limits<float>::max();
  Distortion radial = distortion;
  radial.p1 = radial.p2 = 0;
  constexpr float step = 0.01F;
  int steps = 0;
  while (steps < 1000 &&
         radial.apply({(steps + 1) * step, 0}).x > radial.apply({steps * step, 0}).x)
    ++steps;
  return steps * step * (steps * step);
}

bool is_same_view(const Camera& a, const Camera& b) {
  const auto is_near = [](float x, float y, float limit) { return std::abs(x - y) <= limit; };
  const float across = 0.02F * a.size.width, down = 0.02F * a.size.height;
  const Vec2 corner{a.size.width / (2 * a.fx), a.size.height / (2 * a.fy)};
  const Vec2 bent_a = a.distortion.apply(corner), bent_b = b.distortion.apply(corner);
  return a == b ||
         (a.size == b.size && a.to_rig == b.to_rig && is_near(b.fx / a.fx, 1, 0.03F) &&
          is_near(b.fy / a.fy, 1, 0.03F) && is_near(a.cx, b.cx, across) &&
          is_near(a.cy, b.cy, down) && is_near(bent_a.x * a.fx, bent_b.x * a.fx, across) &&
          is_near(bent_a.y * a.fy, bent_b.y * a.fy, down));
}

void fill_rays(const Camera& camera, View<Vec2> rays, Vec2 offset) {
  parallel_for(rays.height, [&](int y, int /*worker*/) {
    for (int x = 0; x < rays.width; ++x) rays.at(x, y) = camera.ray({x + offset.x, y + offset.y});
  });
}

}  // namespace depthscope
