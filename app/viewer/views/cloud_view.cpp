#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "app/viewer/state/numbers.h"
#include "app/viewer/views/blend_view.h"
#include "app/viewer/views/placing_tools.h"
#include "app/viewer/views/shape_tool.h"
#include "render/plane_choice.h"

namespace depthscope::viewer {
namespace {

using render::CloudDrawing;

render::CloudLayer layer_of(const View& view, size_t camera, const std::string& depth,
                            const std::string& color) {
  render::CloudLayer layer{view.image(depth, camera)};
  if (!layer.depth || layer.depth.kind != Kind::depth) return {};
  const Pose motion = view.bench.opened.placing().motion_of(camera);
  layer.depth.camera = render::placed(layer.depth.camera, motion);
  if (color.empty()) return layer;
  // Each camera of a rig may have other streams.
  const std::string paint = render::paint_plane(*view.deliveries[camera]->plan, color);
  view.bench.opened.want(paint);
  layer.color = view.image(paint, camera);
  layer.color.camera = render::placed(layer.color.camera, motion);
  return layer;
}

render::CloudLayer uncut_layer(const View& view, size_t camera) {
  const ViewPlanes& planes = view.planes;
  render::CloudLayer layer = layer_of(
      view, camera, planes.under, planes.color_under.empty() ? planes.color : planes.color_under);
  layer.is_dim = true;
  // Passes after the cut move what is kept a little, and the haze would show through it.
  const Range range = view.bench.look.range;
  const Pose back{.translation =
                      layer.depth.camera.to_rig.rotate({0, 0, (range.low + range.high) / 250})};
  for (render::PlaneImage* image : {&layer.depth, &layer.color})
    image->camera = render::placed(image->camera, back);
  return layer;
}

std::vector<render::CloudPart> cloud_parts(const View& view) {
  std::vector<render::CloudPart> parts;
  for (const size_t camera : view.bench.cameras_in_cloud()) {
    const render::CloudLayer layer = layer_of(view, camera, view.planes.main, view.planes.color);
    if (!layer.depth || view.deliveries[camera]->sits_out) continue;
    parts.push_back({camera, view.deliveries[camera]->pose, layer,
                     layer_of(view, camera, view.planes.before, view.planes.color_before),
                     uncut_layer(view, camera)});
  }
  return parts;
}

// From the rig's coordinates to the view's, for the planes that a camera has in host memory.
std::optional<Pose> host_placing(const Workbench& bench, size_t camera) {
  const std::shared_ptr<const Snapshot>& snapshot = bench.opened.snapshot(camera);
  const std::optional<Pose> to_view =
      snapshot ? bench.stage().placing(snapshot->pose) : std::nullopt;
  if (!to_view) return std::nullopt;
  return *to_view * bench.opened.placing().motion_of(camera);
}

struct CloudHit {
  Spot spot;
  Vec3 point;  // in the view's coordinates
};

std::optional<CloudHit> hit_in_cloud(const View& view, const CloudDrawing& cloud) {
  const std::string plane = view.bench.pointed_depth(view.planes.main);
  std::vector<size_t> cameras;
  std::vector<render::HostDepth> depths;
  for (const size_t camera : view.bench.cameras_in_cloud()) {
    const HostPlane depth = view.bench.opened.inspect(plane, camera);
    const std::optional<Pose> placing = host_placing(view.bench, camera);
    if (!depth || depth.pixels.kind != Kind::depth || !placing) continue;
    cameras.push_back(camera);
    depths.push_back({depth.pixels, render::placed(depth.camera, *placing)});
  }
  const auto pick = render::pick(cloud, depths, to_vec(ImGui::GetMousePos()));
  if (!pick) return std::nullopt;
  const size_t camera = cameras[pick->layer];
  const HostPlane depth = view.bench.opened.inspect(plane, camera);
  return CloudHit{spot_at(camera, depth.camera, pick->pixel, depth, 1), pick->point};
}

std::optional<Vec2> place_in_cloud(Workbench& bench, const CloudDrawing& cloud, const Spot& spot) {
  const HostPlane depth = bench.opened.inspect("depth", spot.lane);
  const std::optional<Pose> placing = host_placing(bench, spot.lane);
  if (!placing) return std::nullopt;
  const std::optional<Vec3> point = spot.is_fixed ? std::nullopt : spot.point(depth);
  return cloud.to_canvas(placing->apply(point ? depth.camera.to_rig.apply(*point) : spot.in_rig()));
}

void tag_missing_poses(const View& view, std::span<const render::CloudPart> parts) {
  const Workbench& bench = view.bench;
  const auto lacks_pose = [](const render::CloudPart& part) { return !part.pose; };
  const auto first = std::ranges::find_if(parts, lacks_pose);
  if (!bench.look.has_poses || first == parts.end()) return;
  const auto count = std::ranges::count_if(parts, lacks_pose);
  std::string words = count == std::ssize(parts) ? "This frame has no pose"
                      : count > 1
                          ? fmt::format("{} cameras have no pose", count)
                          : bench.opened.stream()->camera_name(first->camera) + " has no pose";
  if (bench.stage().fixed_to() == render::FixedTo::world) words += ". Switch off World to see it";
  ui::draw_tag(words, view.body.GetBR() - ImVec2(ui::px(6), ui::px(6)), {1, 1}, ui::color::warning);
  ui::report("no pose", words);
}

}  // namespace

void draw_cloud_view(const View& view) {
  Workbench& bench = view.bench;
  const Preferences& preferences = bench.preferences;
  const bool is_blend = view.pane.shows == Pane::Shows::blend;
  CloudDrawing cloud{.area = to_rect(view.body),
                     .range = bench.look.range,
                     .palette = bench.palette(),
                     .surface = is_blend                               ? render::Surface::blend
                                : view.pane.shows == Pane::Shows::mesh ? render::Surface::mesh
                                                                       : render::Surface::points,
                     .paint = is_blend ? render::Paint::color : preferences.paint,
                     .point_size = preferences.point_size,
                     .line_width = ui::px(1),
                     .blending = {.background = bench.look.background}};
  const render::Stage& stage = bench.stage();
  const std::vector<render::CloudPart> parts = cloud_parts(view);
  if (draw_left_out(view, cloud, parts)) return;
  // A blend is to look like a photograph.
  const bool has_guides = !is_blend && !stage.survey().points.empty();
  const bool has_grid = has_guides && preferences.shows_grid;
  stage.fill(cloud, parts, {has_grid, has_guides && preferences.shows_frusta});
  ui::report("layers", std::to_string(cloud.layers.size()));
  ui::report("fixed to", stage.fixed_to() == render::FixedTo::world ? "world" : "rig");
  if (parts.empty())
    return view.draw_message(bench.snapshot() == nullptr ? "Waiting for the first frame…"
                             : bench.cameras_in_cloud().empty()
                                 ? "No camera is switched on for this frame"
                                 : "");

  Look::Eye& eye = bench.look.eyes[view.index];
  frame_eye(view, stage, cloud.area.size, eye);
  ShapeTool shape(view);
  shape.make_room(eye, cloud.area.size);
  cloud.eye = eye.orbit.camera(cloud.area.size);
  view.take_mouse(!cloud.before.empty());
  if (is_blend) choose_blend_form(view, cloud);
  const bool is_on_handle = shape.drag(cloud.eye);
  if (!is_on_handle)
    view.use_tool([&] {
      const std::optional<CloudHit> hit = hit_in_cloud(view, cloud);
      return hit ? std::optional(hit->spot) : std::nullopt;
    });
  const bool asks_for_pivot =
      !is_on_handle && !drag_camera(view, cloud.eye) && steer_eye(view, cloud.area.size, eye);
  if (const auto hit = asks_for_pivot ? hit_in_cloud(view, cloud) : std::nullopt) {
    eye.orbit.set_pivot(hit->point);
    eye.is_moved = true;
  }
  cloud.eye = eye.orbit.camera(cloud.area.size);
  if (preview_flight(view, cloud)) return view.scene.clouds.push_back(std::move(cloud));
  cloud.split = view.pane.split;
  const render::Orbit& orbit = eye.orbit;
  ui::report("eye", fmt::format("{} {} {} {} {} {}", orbit.yaw, orbit.pitch, orbit.distance_m,
                                orbit.pivot.x, orbit.pivot.y, orbit.pivot.z));

  if (has_grid)
    ui::draw_tag("grid " + number_text(stage.grid().step_m, "m"),
                 view.body.GetBL() + ImVec2(ui::px(6), -ui::px(6)), {0, 1}, ui::color::dim);
  tag_missing_poses(view, parts);
  shape.draw(cloud);
  view.draw_marks([&](const Spot& spot) { return place_in_cloud(bench, cloud, spot); });
  view.scene.clouds.push_back(std::move(cloud));
}

}  // namespace depthscope::viewer
