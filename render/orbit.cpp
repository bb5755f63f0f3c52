#include "render/orbit.h"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>
#include <span>

#include "render/ground.h"

namespace depthscope::render {
namespace {

// How many times farther off a flat view stands.
constexpr float flat_reach = 32;

// 45 degrees across the shorter side.
float focal_length(Size size) {
  return std::min(size.width, size.height) / (2 * std::tan(glm::radians(22.5F)));
}

Pose orientation(const Orbit& orbit) {
  const glm::mat3 rows = glm::transpose(glm::mat3_cast(glm::quat({orbit.pitch, orbit.yaw, 0})));
  const auto row = [&](int i) { return Vec3{rows[i].x, rows[i].y, rows[i].z}; };
  Pose turned = orbit.upright * Pose{row(0), row(1), row(2)};
  turned.translation = {};
  return turned;
}

// The greatest, but for strays: a few that lie beyond a gap. What is joined to the rest stays in,
// however little of the whole it is, as a head or a raised hand.
float outermost_joined(std::vector<float>& values) {
  const float least = percentile(values, 0.01F);
  float most = percentile(values, 0.99F);
  const float gap = (most - least) / 12;
  std::vector<float> beyond;
  std::ranges::copy_if(values, std::back_inserter(beyond), [&](float one) { return one > most; });
  std::ranges::sort(beyond);
  for (const float value : beyond)
    if (value - most <= gap) most = value;
  return most;
}

// Where an eye may stand, along one axis of the view and along z, to see the points.
struct Stand {
  float across, z;
};

Stand find_stand(std::span<const Vec3> points, std::span<const Vec3> landmarks, float Vec3::* axis,
                 float slope) {
  std::vector<float> overhangs(points.size());
  const auto overhang = [&](float side) {
    const auto of = [&](Vec3 point) { return side * point.*axis - slope * point.z; };
    std::ranges::transform(points, overhangs.begin(), of);
    float most = outermost_joined(overhangs);
    for (const Vec3 landmark : landmarks) most = std::max(most, of(landmark));
    return most;
  };
  const float high = overhang(1), low = overhang(-1);
  return {(high - low) / 2, -(high + low) / (2 * slope)};
}

// A wall that runs along the right of the picture is seen from its left, and not edge on.
bool is_nearer_on_the_right(const DepthSurvey& survey) {
  const Pose to_camera = survey.camera_to_world.inverse();
  std::array<float, 2> totals{}, counts{};
  for (const Vec3 in_world : survey.points) {
    const Vec3 point = to_camera.apply(in_world);
    totals[point.x > 0] += point.z;
    ++counts[point.x > 0];
  }
  return totals[1] * counts[0] < 0.75F * totals[0] * counts[1];
}

void frame(Orbit& orbit, const DepthSurvey& survey, Size size) {
  const Pose to_world = orientation(orbit), to_view = to_world.inverse();
  std::vector<Vec3> points;
  std::vector<float> distances;
  for (const Vec3 point : survey.extent()) {
    points.push_back(to_view.rotate(point));
    distances.push_back(points.back().z);
  }
  const float middle = percentile(distances, 0.5F);
  std::vector<Vec3> landmarks = survey.landmarks;
  for (Vec3& point : landmarks) point = to_view.rotate(point);
  if (orbit.is_flat) {
    for (Vec3& point : points) point.z = middle;
    for (Vec3& point : landmarks) point.z = middle;
  }
  const float filled = orbit.is_flat ? 0.84F : 0.92F;
  const float slope_per_pixel = filled / (2 * focal_length(size));
  const Stand x = find_stand(points, landmarks, &Vec3::x, size.width * slope_per_pixel);
  const Stand y = find_stand(points, landmarks, &Vec3::y, size.height * slope_per_pixel);
  orbit.pivot = to_world.rotate({x.across, y.across, middle});
  orbit.distance_m = std::max(middle - std::min(x.z, y.z), survey.range.high / 10);
}

// How far along the first camera's axis the others' pass nearest. None unless they meet in view.
std::optional<float> where_axes_meet(const DepthSurvey& survey) {
  const Pose& first = survey.camera_to_world;
  const Vec3 ahead = first.rotate({0, 0, 1});
  float pull = 0, weight = 0;
  for (const Pose& other : survey.other_cameras) {
    const Vec3 axis = other.rotate({0, 0, 1}), across = ahead - axis * dot(ahead, axis);
    pull += dot(across, other.translation - first.translation);
    weight += dot(across, across);
  }
  const bool meet =
      weight > 0.03F && pull > weight * survey.range.low && pull < weight * survey.range.high;
  return meet ? std::optional(pull / weight) : std::nullopt;
}

}  // namespace

Camera Orbit::camera(Size size) const {
  Pose to_world = orientation(*this);
  const float reach = is_flat ? flat_reach : 1;
  to_world.translation = pivot - to_world.rotate({0, 0, distance_m * reach});
  const float focal = focal_length(size) * reach;
  return {size, focal, focal, (size.width - 1) / 2.0F, (size.height - 1) / 2.0F, {}, to_world};
}

void Orbit::turn(Vec2 drag, Size size) {
  if (drag != Vec2{}) is_flat = false;
  const float radians_per_pixel = 2.5F / std::min(size.width, size.height);
  yaw = std::remainder(yaw + drag.x * radians_per_pixel, glm::two_pi<float>());
  pitch =
      std::clamp(pitch - drag.y * radians_per_pixel, -glm::half_pi<float>(), glm::half_pi<float>());
}

void Orbit::pan(Vec2 drag, Size size) {
  pivot =
      pivot - orientation(*this).rotate({drag.x, drag.y, 0}) * (distance_m / focal_length(size));
}

void Orbit::zoom(float notches) {
  distance_m = std::clamp(distance_m * std::pow(0.88F, notches), 1e-4F, 1e6F);
}

void Orbit::set_pivot(Vec3 point) {
  const float farther = dot(point - pivot, orientation(*this).rotate({0, 0, 1}));
  if (!is_flat) distance_m = std::max(distance_m + farther, 1e-4F);
  pivot = point;
}

Orbit turntable_orbit(const DepthSurvey& survey, Size size, Orbit start) {
  start.is_flat = false;
  const std::vector<Vec3> points = survey.extent();
  if (points.empty()) return start;
  std::vector<float> values(points.size());
  const auto reach = [&](Vec3 direction) {
    std::ranges::transform(points, values.begin(), [&](Vec3 at) { return dot(at, direction); });
    return outermost_joined(values);
  };
  start.pivot = {};
  for (const Vec3 own : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}) {
    const Vec3 axis = start.upright.rotate(own);
    start.pivot = start.pivot + axis * ((reach(axis) - reach(axis * -1)) / 2);
  }
  const float reach_per_pixel = 2 * focal_length(size) / 0.92F;
  const float x = reach_per_pixel / size.width, y = reach_per_pixel / size.height;
  start.distance_m = survey.range.high / 10;
  constexpr int stops = 36;
  Orbit turned = start;
  for (int stop = 0; stop < stops; ++stop, turned.yaw += glm::two_pi<float>() / stops) {
    // How far back the eye must stand for each edge of the picture to clear the points.
    for (const Vec3 edge : {Vec3{x, 0, -1}, Vec3{-x, 0, -1}, Vec3{0, y, -1}, Vec3{0, -y, -1}}) {
      const Vec3 outwards = orientation(turned).rotate(edge);
      start.distance_m = std::max(start.distance_m, reach(outwards) - dot(start.pivot, outwards));
    }
  }
  return start;
}

Orbit opening_orbit(const DepthSurvey& survey, Size size, Viewpoint from) {
  Orbit orbit{.upright = find_ground(survey), .is_flat = from != Viewpoint::opening};
  if (from == Viewpoint::opening) {
    const Vec3 ahead = (orbit.upright.inverse() * survey.camera_to_world).rotate({0, 0, 1});
    orbit.yaw = glm::radians(is_nearer_on_the_right(survey) ? 16.0F : -16.0F);
    orbit.pitch = std::asin(-ahead.y) - glm::radians(9.0F);
  }
  if (from == Viewpoint::top) orbit.pitch = -glm::half_pi<float>();
  if (from == Viewpoint::side) orbit.yaw = -glm::half_pi<float>();
  if (!survey.points.empty()) frame(orbit, survey, size);
  return orbit;
}

Orbit orbit_at_camera(const DepthSurvey& survey) {
  Orbit orbit{.upright = find_ground(survey)};
  const Vec3 ahead = (orbit.upright.inverse() * survey.camera_to_world).rotate({0, 0, 1});
  orbit.yaw = std::atan2(ahead.x, ahead.z);
  orbit.pitch = std::atan2(-ahead.y, std::hypot(ahead.x, ahead.z));
  if (!survey.readings.empty()) orbit.distance_m = survey.readings[survey.readings.size() / 2];
  orbit.distance_m = where_axes_meet(survey).value_or(orbit.distance_m);
  orbit.pivot = survey.camera_to_world.apply({0, 0, orbit.distance_m});
  return orbit;
}

}  // namespace depthscope::render
