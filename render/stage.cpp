#include "render/stage.h"

#include <algorithm>
#include <utility>

namespace depthscope::render {
namespace {

CloudLayer placed_layer(CloudLayer layer, const Pose& placing) {
  layer.depth.camera = placed(layer.depth.camera, placing);
  layer.color.camera = placed(layer.color.camera, placing);
  return layer;
}

}  // namespace

Camera placed(Camera camera, const Pose& placing) {
  camera.to_rig = placing * camera.to_rig;
  return camera;
}

std::optional<Pose> Stage::placing(const std::optional<Pose>& rig_to_world) const {
  return fixed_to_ == FixedTo::world ? rig_to_world : Pose{};
}

void Stage::extend_path(int64_t frame, const std::optional<Pose>& rig_to_world) {
  if (fixed_to_ == FixedTo::world) path_.extend(frame, rig_to_world);
}

bool Stage::learn(std::span<const PosedDepth> depths) {
  std::optional<DepthSurvey> all;
  Pose first_in_rig;
  for (const auto& [depth, pose] : depths) {
    const std::optional<Pose> to_view = placing(pose);
    if (!to_view) continue;
    const DepthSurvey one = survey_depth(depth.pixels, placed(depth.camera, *to_view));
    if (all) {
      all->add(one);
    } else {
      all = one;
      first_in_rig = depth.camera.to_rig;
    }
    all->landmarks.push_back(one.camera_to_world.translation);
  }
  if (!all || all->points.empty()) return false;
  survey_ = std::move(*all);
  first_in_rig_ = first_in_rig;
  grid_ = floor_grid(survey_along_path());
  return true;
}

// Reading other frames would take time, so each is taken to see what the surveyed one did.
DepthSurvey Stage::survey_along_path() const {
  DepthSurvey along = survey_;
  const std::vector<CameraPath::Stop>& stops = path_.stops();
  if (stops.empty()) return along;
  const Pose to_rig = first_in_rig_ * survey_.camera_to_world.inverse();
  for (size_t i = 0; i < survey_.points.size(); ++i)
    along.expected.push_back(stops[i % stops.size()].pose.apply(to_rig.apply(survey_.points[i])));
  for (const CameraPath::Stop& stop : stops)
    along.landmarks.push_back(stop.pose.apply(first_in_rig_.translation));
  return along;
}

void Stage::make_room_for(std::span<const PosedDepth> depths) {
  for (const auto& [depth, pose] : depths) {
    const std::optional<Pose> to_view = placing(pose);
    if (!to_view) continue;
    const DepthSurvey one = survey_depth(depth.pixels, placed(depth.camera, *to_view));
    other_moments_.insert(other_moments_.end(), one.points.begin(), one.points.end());
  }
}

DepthSurvey Stage::survey_to_frame() const {
  DepthSurvey framed = survey_along_path();
  framed.expected.insert(framed.expected.end(), other_moments_.begin(), other_moments_.end());
  return framed;
}

Orbit Stage::turntable(const Orbit& start, Size size, const Framing& framing) const {
  return framing.is_at_camera() ? start : turntable_orbit(survey_to_frame(), size, start);
}

Orbit Stage::opening(Size size, const Framing& framing) const {
  if (framing.is_at_camera()) return orbit_at_camera(survey_);
  DepthSurvey framed = survey_to_frame();
  if (!framing.holds_cameras) framed.landmarks.clear();
  return opening_orbit(framed, size, framing.from);
}

void Stage::add_path(std::vector<Line>& lines) const {
  constexpr Rgba known{235, 238, 245, 230}, unknown{235, 238, 245, 60};
  const std::vector<CameraPath::Stop>& stops = path_.stops();
  for (size_t i = 1; i < stops.size(); ++i)
    lines.push_back({stops[i - 1].pose.apply(first_in_rig_.translation),
                     stops[i].pose.apply(first_in_rig_.translation),
                     stops[i].follows_gap ? unknown : known});
}

void Stage::fill(CloudDrawing& cloud, std::span<const CloudPart> parts, Guides guides) const {
  // Beside the eye a frustum must not hide the scene. In the world it shows how the camera turns.
  const float frustum_m = survey_.range.high / (fixed_to_ == FixedTo::world ? 8 : 14);
  if (guides.has_grid) add_grid(cloud.lines, grid_);
  if (guides.has_cameras) add_path(cloud.lines);
  for (const CloudPart& part : parts) {
    const std::optional<Pose> to_view = placing(part.pose);
    if (!to_view || cloud.layers.size() == max_cloud_layers) continue;
    cloud.layers.push_back(placed_layer(part.layer, *to_view));
    if (part.before.depth) cloud.before.push_back(placed_layer(part.before, *to_view));
    if (guides.has_cameras)
      add_frustum(cloud.lines, cloud.layers.back().depth.camera, frustum_m,
                  camera_color(part.camera));
  }
  for (const CloudPart& part : parts)
    if (const std::optional<Pose> to_view = placing(part.pose);
        to_view && part.uncut.depth && cloud.layers.size() < max_cloud_layers)
      cloud.layers.push_back(placed_layer(part.uncut, *to_view));
}

}  // namespace depthscope::render
