#include "render/guides.h"

#include <algorithm>
#include <cmath>

#include "render/ground.h"

namespace depthscope::render {
namespace {

// A wide lens has no ray at its very corners, so those move inwards until it has.
Vec3 edge_point(const Camera& camera, Vec2 pixel, float depth_m) {
  constexpr int steps = 32;
  for (int step = steps; step > 0; --step) {
    const float share = static_cast<float>(step) / steps;
    const Vec3 point = camera.unproject(
        {std::lerp(camera.cx, pixel.x, share), std::lerp(camera.cy, pixel.y, share)}, depth_m);
    if (!std::isnan(point.x)) return camera.to_rig.apply(point);
  }
  return camera.to_rig.apply({0, 0, depth_m});
}

}  // namespace

Grid floor_grid(const DepthSurvey& survey) {
  Grid grid{.to_world = find_ground(survey), .step_m = round_step(survey.range.high / 6)};
  const Pose to_grid = grid.to_world.inverse();
  std::vector<float> steps;
  const auto extent = [&](float Vec3::* axis) {
    if (survey.points.empty()) return Range{-5, 5};
    steps.clear();
    for (const Vec3 point : survey.extent())
      steps.push_back(to_grid.apply(point).*axis / grid.step_m);
    constexpr float most = 100;
    return Range{std::clamp(std::floor(percentile(steps, 0.01F)) - 1, -most, -1.0F),
                 std::clamp(std::ceil(percentile(steps, 0.99F)) + 1, 1.0F, most)};
  };
  grid.x = extent(&Vec3::x);
  grid.z = extent(&Vec3::z);
  return grid;
}

void add_grid(std::vector<Line>& lines, const Grid& grid) {
  constexpr Rgba plain{170, 178, 195, 70}, x_axis{235, 100, 100, 170}, z_axis{100, 150, 245, 170};
  const auto at = [&](float x, float z) {
    return grid.to_world.apply(Vec3{x, 0, z} * grid.step_m);
  };
  for (int x = grid.x.low; x <= grid.x.high; ++x)
    lines.push_back({at(x, grid.z.low), at(x, grid.z.high), x == 0 ? z_axis : plain});
  for (int z = grid.z.low; z <= grid.z.high; ++z)
    lines.push_back({at(grid.x.low, z), at(grid.x.high, z), z == 0 ? x_axis : plain});
}

void add_frustum(std::vector<Line>& lines, const Camera& camera, float depth_m, Rgba color) {
  const float right = camera.size.width - 0.5F, bottom = camera.size.height - 0.5F;
  const std::array corners{
      edge_point(camera, {-0.5F, -0.5F}, depth_m), edge_point(camera, {right, -0.5F}, depth_m),
      edge_point(camera, {right, bottom}, depth_m), edge_point(camera, {-0.5F, bottom}, depth_m)};
  for (size_t i = 0; i < corners.size(); ++i) {
    lines.push_back({camera.to_rig.translation, corners[i], color});
    lines.push_back({corners[i], corners[(i + 1) % corners.size()], color});
  }
  const Vec3 across = corners[1] - corners[0], middle = corners[0] + across * 0.5F;
  const Vec3 tip = middle + (corners[0] - corners[3]) * 0.15F;
  for (const float side : {-0.12F, 0.12F}) lines.push_back({middle + across * side, tip, color});
}

void add_box(std::vector<Line>& lines, Vec3 low, Vec3 high, Rgba color) {
  const auto corner = [&](int bits) {
    return Vec3{(bits & 1 ? high : low).x, (bits & 2 ? high : low).y, (bits & 4 ? high : low).z};
  };
  for (int from = 0; from < 8; ++from)
    for (const int axis : {1, 2, 4})
      if ((from & axis) == 0) lines.push_back({corner(from), corner(from | axis), color});
}

Rgba camera_color(size_t index) {
  constexpr std::array<Rgba, 6> colors{{{255, 200, 80, 255},
                                        {90, 200, 255, 255},
                                        {255, 120, 170, 255},
                                        {130, 225, 120, 255},
                                        {185, 150, 255, 255},
                                        {255, 140, 90, 255}}};
  return colors[index % colors.size()];
}

}  // namespace depthscope::render
