#include "app/viewer/state/study.h"

#include <cmath>

namespace depthscope::viewer {
namespace {

constexpr size_t longest_trace = 300;

}  // namespace

Vec3 Spot::in_rig() const {
  const Vec2 position{static_cast<float>(pixel.x), static_cast<float>(pixel.y)};
  return camera.to_rig.apply(camera.unproject(position, depth_m));
}

Pixel Spot::in(const Camera& other) const {
  if (other == camera) return pixel;
  const Vec3 seen = other.to_rig.inverse().apply(in_rig());
  const Vec2 position = seen.z > 0 ? other.project(seen) : Vec2{-1, -1};
  const auto whole = [](float value) {
    return static_cast<int>(
        std::lround(clamped<float>(value, -max_image_side, 2 * max_image_side)));
  };
  return {whole(position.x), whole(position.y)};
}

std::optional<Vec3> Spot::point(const HostPlane& depth) const {
  return depth ? probe(depth.pixels, depth.camera, in(depth.camera)) : std::nullopt;
}

Spot spot_at(size_t lane, const Camera& camera, Pixel pixel, const HostPlane& depth,
             float usual_depth_m) {
  Spot spot{lane, camera, pixel, usual_depth_m};
  // Which depth pixel it is depends on the depth there, so each guess improves on the last.
  for (int round = 0; round < 4; ++round)
    if (const std::optional<Vec3> point = spot.point(depth))
      spot.depth_m = camera.to_rig.inverse().apply(depth.camera.to_rig.apply(*point)).z;
  return spot;
}

Rect Marks::box_in(const Camera& camera) const {
  const auto& [from, to] = *box;
  const Pixel a = from.pixel, b = to.pixel;
  const Rect drawn{
      std::min(a.x, b.x), std::min(a.y, b.y), {std::abs(a.x - b.x) + 1, std::abs(a.y - b.y) + 1}};
  return matching_region(drawn, from.camera, camera, (from.depth_m + to.depth_m) / 2);
}

void Study::add(const CameraResult& frame, const std::array<HostPlane, 2>& depths) {
  const bool is_linked =
      frame.motion.movement == Movement::still || frame.motion.movement == Movement::moved;
  const Motion motion =
      is_linked ? motion_between(last_pose_, frame.motion.rig_to_world) : frame.motion;
  last_pose_ = frame.motion.rig_to_world;
  Reading reading{frame.index, {}};
  for (size_t side = 0; side < depths.size(); ++side) {
    const HostPlane& depth = depths[side];
    if (marks_.probe) reading.depth_m[side] = marks_.probe->point(depth).value_or(Vec3{}).z;
    if (marks_.box)
      noise_[side].add(depth.pixels, depth.camera, marks_.box_in(depth.camera), motion);
  }
  if (trace_.size() == longest_trace) trace_.pop_front();
  trace_.push_back(reading);
}

}  // namespace depthscope::viewer
