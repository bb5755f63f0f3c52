#pragma once

#include <array>

#include "core/plane.h"

namespace depthscope {

// Every frame of reference has x right, y down and z forward, in metres. The centre of the top
// left pixel is (0, 0).

struct Vec2 {
  float x = 0, y = 0;
  bool operator==(const Vec2&) const = default;
};

struct Vec3 {
  float x = 0, y = 0, z = 0;
  bool operator==(const Vec3&) const = default;
};

DS_PIXEL Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
DS_PIXEL Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
DS_PIXEL Vec3 operator*(Vec3 a, float s) { return {a.x * s, a.y * s, a.z * s}; }
DS_PIXEL float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
DS_PIXEL Vec3 cross(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// A rigid motion: the rows of a rotation, then a translation.
struct Pose {
  Vec3 row_x{1, 0, 0}, row_y{0, 1, 0}, row_z{0, 0, 1};
  Vec3 translation;

  [[nodiscard]] DS_PIXEL Vec3 rotate(Vec3 v) const {
    return {dot(row_x, v), dot(row_y, v), dot(row_z, v)};
  }
  [[nodiscard]] DS_PIXEL Vec3 apply(Vec3 point) const { return rotate(point) + translation; }
  [[nodiscard]] Pose inverse() const;
  bool operator==(const Pose&) const = default;
};

// Whether it only turns and moves, as nearly as numbers typed by hand can.
bool is_rigid(const Pose& pose);
// [R | t], row by row.
std::array<float, 12> matrix_of(const Pose& pose);
// `second` applied after `first`.
DS_PIXEL Pose operator*(const Pose& second, const Pose& first) {
  const auto row = [&](Vec3 r) {
    return first.row_x * r.x + first.row_y * r.y + first.row_z * r.z;
  };
  return {row(second.row_x), row(second.row_y), row(second.row_z), second.apply(first.translation)};
}

// OpenCV's rational model, in its order. With k4 to k6 zero it is Brown-Conrady (plumb_bob).
struct Distortion {
  float k1 = 0, k2 = 0, p1 = 0, p2 = 0, k3 = 0, k4 = 0, k5 = 0, k6 = 0;

  // From an ideal position (x/z, y/z) to where the lens puts it.
  [[nodiscard]] DS_PIXEL Vec2 apply(Vec2 ideal) const {
    const float xx = ideal.x * ideal.x, yy = ideal.y * ideal.y, xy = ideal.x * ideal.y;
    const float rr = xx + yy;
    const float radial =
        (1 + rr * (k1 + rr * (k2 + rr * k3))) / (1 + rr * (k4 + rr * (k5 + rr * k6)));
    return {ideal.x * radial + (2 * p1 * xy + p2 * (rr + 2 * xx)),
            ideal.y * radial + (2 * p2 * xy + p1 * (rr + 2 * yy))};
  }
  bool operator==(const Distortion&) const = default;
};

// Two planes are registered exactly when their cameras are equal.
struct Camera {
  Size size;
  float fx = 1, fy = 1, cx = 0, cy = 0;
  Distortion distortion;
  Pose to_rig;  // its place in the rig; the identity for a lone depth camera

  // The pixel position of a point in this camera's frame, which must have z > 0.
  [[nodiscard]] DS_PIXEL Vec2 project(Vec3 point) const {
    const Vec2 bent = distortion.apply({point.x / point.z, point.y / point.z});
    return {bent.x * fx + cx, bent.y * fy + cy};
  }
  // (x/z, y/z) of what a pixel position sees. NaN where the lens model has no inverse.
  [[nodiscard]] Vec2 ray(Vec2 pixel) const;
  [[nodiscard]] Vec3 unproject(Vec2 pixel, float depth_m) const;
  // The same view sampled on another grid.
  [[nodiscard]] Camera resized(Size new_size) const;
  // How far out x²/z² + y²/z² may go: beyond it the lens model folds back into the picture.
  [[nodiscard]] float ray_limit_squared() const;
  [[nodiscard]] bool is_distorted() const { return distortion != Distortion{}; }
  bool operator==(const Camera&) const = default;
};

// Whether the two differ at most as a lens does between frames while it focuses.
bool is_same_view(const Camera& a, const Camera& b);

// Fills `rays` with camera.ray((x, y) + offset) for every element, on all threads.
void fill_rays(const Camera& camera, View<Vec2> rays, Vec2 offset = {});

}  // namespace depthscope
