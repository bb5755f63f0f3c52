#include "app/viewer/state/handle.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/length.h"

namespace depthscope::viewer {
namespace {

// How far along `axis` a point goes to follow the mouse. Where the axis points at the eye it has no
// direction on the screen, and upwards takes the point away.
float slide(const Camera& eye, Vec3 point, Vec3 axis, Vec2 drag) {
  const Pose to_eye = eye.to_rig.inverse();
  const Vec3 p = to_eye.apply(point), d = to_eye.rotate(axis);
  if (along_sight(eye, point, axis) > 0.997F)
    return -drag.y * metres_per_pixel(eye, point) * std::copysign(1.0F, d.z) / length(axis);
  const Vec2 pace{eye.fx * (d.x - p.x * d.z / p.z) / p.z, eye.fy * (d.y - p.y * d.z / p.z) / p.z};
  const float speed = std::hypot(pace.x, pace.y);
  const float pixels = (drag.x * pace.x + drag.y * pace.y) / speed;
  // Perspective crowds the far end into one place, past which the mouse would flip it.
  return pixels / std::max(speed - pixels * d.z / p.z, speed / 8);
}

// Where a pixel's ray meets a plane through `point`. Towards the horizon it stops short.
Vec3 on_plane(const Camera& eye, Vec2 pixel, Vec3 point, Vec3 normal) {
  const Vec3 origin = eye.to_rig.translation, ray = eye.to_rig.rotate(eye.unproject(pixel, 1));
  const float farthest = 8 * length(point - origin);
  const float steps = dot(point - origin, normal) / dot(ray, normal);
  return origin + ray * (steps > 0 && steps < farthest ? steps : farthest);
}

float turn_degrees(const Handle& handle, const Camera& eye, Vec2 from, Vec2 to) {
  constexpr float per_radian = 180 / std::numbers::pi_v<float>;
  // Seen nearly edge on, its circle is a line, and its near side follows the mouse along that.
  if (along_sight(eye, handle.at, handle.axis) < 0.5F) {
    const Vec3 sideways = unit(cross(handle.axis, eye.to_rig.translation - handle.base));
    const Vec3 arm = handle.at - handle.base;
    // At the circle's very side, the handle could not keep up.
    const float lever = std::max({dot(cross(handle.axis, arm), sideways), length(arm) / 2, 1e-3F});
    return slide(eye, handle.at, sideways, {to.x - from.x, to.y - from.y}) / lever * per_radian;
  }
  const Vec3 a = on_plane(eye, from, handle.base, handle.axis) - handle.base;
  const Vec3 b = on_plane(eye, to, handle.base, handle.axis) - handle.base;
  return std::atan2(dot(cross(a, b), handle.axis), dot(a, b)) * per_radian;
}

}  // namespace

std::optional<Vec2> seen_at(const Camera& eye, Vec3 point) {
  const Vec3 seen = eye.to_rig.inverse().apply(point);
  return seen.z > 0 ? std::optional(eye.project(seen)) : std::nullopt;
}

float metres_per_pixel(const Camera& eye, Vec3 point) {
  return std::abs(eye.to_rig.inverse().apply(point).z) / eye.fx;
}

float along_sight(const Camera& eye, Vec3 point, Vec3 direction) {
  return std::abs(dot(unit(point - eye.to_rig.translation), unit(direction)));
}

std::optional<float> Handle::shown_at(const Camera& eye, float margin_pixels) const {
  // Each side of the view is a plane, which leaves a part of the axis.
  const Pose to_eye = eye.to_rig.inverse();
  const Vec3 p = to_eye.apply(at), d = to_eye.rotate(axis);
  const float right = eye.size.width - margin_pixels - eye.cx;
  const float bottom = eye.size.height - margin_pixels - eye.cy;
  float first = -slack, last = 0;
  for (const Vec3 inwards : {Vec3{eye.fx, 0, eye.cx - margin_pixels}, Vec3{-eye.fx, 0, right},
                             Vec3{0, eye.fy, eye.cy - margin_pixels}, Vec3{0, -eye.fy, bottom}}) {
    const float inside = dot(inwards, p), gain = dot(inwards, d);
    if (gain > 0) first = std::max(first, -inside / gain);
    if (gain < 0) last = std::min(last, -inside / gain);
    if (gain == 0 && inside < 0) return std::nullopt;
  }
  return first <= last && p.z + d.z * last > 1e-3F ? std::optional(last) : std::nullopt;
}

Vec2 Handle::pull(const Camera& eye, float shown, Vec2 from, Vec2 to) const {
  if (form == Form::turn) return {turn_degrees(*this, eye, from, to), 0};
  if (form != Form::glide)
    return {shown + slide(eye, at + axis * shown, axis, {to.x - from.x, to.y - from.y}), 0};
  const Vec3 normal = cross(axis, across);
  const Vec3 shift = on_plane(eye, to, at, normal) - on_plane(eye, from, at, normal);
  return {dot(shift, axis), dot(shift, across)};
}

}  // namespace depthscope::viewer
