#include "render/ground.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <random>

#include "core/plane_fitter.h"

namespace depthscope::render {
namespace {

// Here every point is in the camera's frame, and a floor's normal points down.

// Of many planes through three points, the level one with most points on it and next to none below.
std::optional<FlatPlane> guess_floor(const std::vector<Vec3>& points, float tolerance_m) {
  constexpr float least_level = 0.5F;  // the cosine of the camera's tilt
  std::vector<Vec3> low;
  std::ranges::copy_if(points, std::back_inserter(low), [](Vec3 point) { return point.y > 0; });
  if (low.size() < 3) return std::nullopt;

  std::minstd_rand random;
  const auto any = [&] { return low[random() % low.size()]; };
  std::optional<FlatPlane> best;
  auto best_score = std::ssize(points) / 25;
  for (int round = 0; round < 600; ++round) {
    const Vec3 a = any(), b = any(), c = any();
    Vec3 down = unit(cross(b - a, c - a));
    if (down.y < 0) down = down * -1;
    if (!(down.y > least_level)) continue;
    const FlatPlane plane{down, dot(down, a)};
    ptrdiff_t score = 0;
    for (const Vec3 point : points) {
      const float below = plane.distance_to(point);
      score += std::abs(below) < tolerance_m ? 1 : below > 3 * tolerance_m ? -3 : 0;
    }
    if (score > best_score && plane.offset_m > 0) {
      best_score = score;
      best = plane;
    }
  }
  return best;
}

FlatPlane find_floor(const std::vector<Vec3>& points, float tolerance_m) {
  if (points.empty()) return {{0, 1, 0}, 1};
  if (const auto guess = guess_floor(points, tolerance_m)) {
    PlaneFitter fitter;
    for (const Vec3 point : points)
      if (std::abs(guess->distance_to(point)) < tolerance_m) fitter.add(point);
    const auto fit = fitter.fit();
    return fit ? fit->plane : *guess;
  }
  std::vector<float> drops(points.size());
  std::ranges::transform(points, drops.begin(), &Vec3::y);
  return {{0, 1, 0}, percentile(drops, 0.995F)};
}

}  // namespace

Pose find_ground(const DepthSurvey& survey) {
  const Pose to_camera = survey.camera_to_world.inverse();
  std::vector<Vec3> points = survey.points;
  for (Vec3& point : points) point = to_camera.apply(point);
  const FlatPlane floor = find_floor(points, survey.range.high / 250);

  const Vec3 down = floor.normal, right = unit(cross(down, {0, 0, 1}));
  Pose ground = Pose{right, down, cross(right, down)}.inverse();
  ground.translation = down * floor.offset_m;
  return survey.camera_to_world * ground;
}

}  // namespace depthscope::render
