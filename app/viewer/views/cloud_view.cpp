#include <fmt/core.h>

#include "app/viewer/state/numbers.h"
#include "app/viewer/views/view.h"
#include "render/pick.h"

namespace depthscope::viewer {
namespace {

using render::CloudDrawing;

std::vector<size_t> lanes_in_cloud(const Workbench& bench) {
  std::vector<size_t> lanes;
  for (size_t lane = 0; lane < bench.opened.stream()->camera_count(); ++lane)
    if (bench.selection.is_on(lane) && !bench.opened.status().sits_out[lane] &&
        lanes.size() < render::max_cloud_layers)
      lanes.push_back(lane);
  return lanes;
}

std::vector<render::CloudLayer> layers_of(const View& view, const std::string& depth,
                                          const std::string& color) {
  std::vector<render::CloudLayer> layers;
  for (const size_t lane : lanes_in_cloud(view.bench)) {
    render::CloudLayer layer{view.image(depth, lane), view.image(color, lane)};
    if (layer.color.kind != Kind::color) layer.color = {};
    if (layer.depth && layer.depth.kind == Kind::depth) layers.push_back(layer);
  }
  return layers;
}

std::optional<Spot> spot_in_cloud(const View& view, const CloudDrawing& cloud) {
  std::vector<size_t> lanes;
  std::vector<render::HostDepth> depths;
  for (const size_t lane : lanes_in_cloud(view.bench)) {
    const HostPlane depth = view.bench.opened.inspect(view.planes.main, lane);
    if (!depth || depth.pixels.kind != Kind::depth) continue;
    lanes.push_back(lane);
    depths.push_back({depth.pixels, depth.camera});
  }
  const auto pick = render::pick(cloud, depths, to_vec(ImGui::GetMousePos()));
  if (!pick) return std::nullopt;
  const render::HostDepth& depth = depths[pick->layer];
  return spot_at(lanes[pick->layer], depth.camera, pick->pixel, {depth.pixels, depth.camera}, 1);
}

void steer_eye(const View& view, const CloudDrawing& cloud, Look::Eye& eye) {
  const ImGuiIO& io = ImGui::GetIO();
  const Vec2 drag = to_vec(io.MouseDelta);
  const bool left_moves = view.bench.selection.is_moving();
  if (ImGui::IsItemActive() && !ImGui::IsItemActivated() && drag != Vec2{} &&
      (left_moves || view.is_panning())) {
    view.is_panning() ? eye.orbit.pan(drag, cloud.area.size)
                      : eye.orbit.turn(drag, cloud.area.size);
    eye.is_moved = true;
  }
  if (!ImGui::IsItemHovered()) return;
  view.bench.opened.want(view.planes.main, true);  // ready for a click
  if (io.MouseWheel != 0) {
    eye.orbit.zoom(io.MouseWheel);
    eye.is_moved = true;
  }
  if (!left_moves || !ImGui::IsMouseDoubleClicked(0)) return;
  if (const std::optional<Spot> spot = spot_in_cloud(view, cloud)) {
    eye.orbit.set_pivot(spot->in_world());
    eye.is_moved = true;
  }
}

void add_guides(const View& view, CloudDrawing& cloud) {
  const Workbench& bench = view.bench;
  if (bench.look.survey.points.empty()) return;
  if (bench.preferences.shows_grid) {
    render::add_grid(cloud.lines, bench.look.grid);
    ui::draw_tag("grid " + number_text(bench.look.grid.step_m, "m"),
                 view.body.GetBL() + ImVec2(ui::px(6), -ui::px(6)), {0, 1}, ui::color::dim);
  }
  if (!bench.preferences.shows_frusta) return;
  for (const size_t lane : lanes_in_cloud(bench))
    if (const render::PlaneImage depth = view.image(view.planes.main, lane))
      render::add_frustum(cloud.lines, depth.camera, bench.look.survey.range.high / 14,
                          render::camera_color(lane));
}

}  // namespace

void draw_cloud_view(const View& view) {
  Workbench& bench = view.bench;
  const Preferences& preferences = bench.preferences;
  CloudDrawing cloud{.area = to_rect(view.body),
                     .range = bench.look.range,
                     .layers = layers_of(view, view.planes.main, view.planes.color),
                     .palette = bench.palette(),
                     .surface = view.pane.shows == Pane::Shows::mesh ? render::Surface::mesh
                                                                     : render::Surface::points,
                     .paint = preferences.paint,
                     .point_size = preferences.point_size,
                     .line_width = ui::px(1),
                     .before = layers_of(view, view.planes.before, view.planes.color_before)};
  ui::report("layers", std::to_string(cloud.layers.size()));
  if (cloud.layers.empty())
    return view.draw_message(bench.snapshot() == nullptr ? "Waiting for the first frame…"
                             : lanes_in_cloud(bench).empty()
                                 ? "No camera is switched on for this frame"
                                 : "");

  Look::Eye& eye = bench.look.eyes[view.index];
  if (!eye.is_moved && std::exchange(eye.framed_for, cloud.area.size) != cloud.area.size) {
    // Stepping back to take in a lone camera would make the opening view small.
    render::DepthSurvey framed = bench.look.survey;
    if (eye.from == render::Viewpoint::opening && framed.landmarks.size() == 1)
      framed.landmarks.clear();
    eye.orbit = render::opening_orbit(framed, cloud.area.size, eye.from);
  }
  cloud.eye = eye.orbit.camera(cloud.area.size);
  view.take_mouse(!cloud.before.empty());
  view.use_tool([&] { return spot_in_cloud(view, cloud); });
  steer_eye(view, cloud, eye);
  cloud.eye = eye.orbit.camera(cloud.area.size);
  cloud.split = view.pane.split;
  const render::Orbit& orbit = eye.orbit;
  ui::report("eye", fmt::format("{} {} {} {} {} {}", orbit.yaw, orbit.pitch, orbit.distance_m,
                                orbit.pivot.x, orbit.pivot.y, orbit.pivot.z));

  add_guides(view, cloud);
  view.draw_marks([&](const Spot& spot) {
    const HostPlane depth = bench.opened.inspect("depth", spot.lane);
    const std::optional<Vec3> point = spot.point(depth);
    return cloud.to_canvas(point ? depth.camera.to_rig.apply(*point) : spot.in_world());
  });
  view.scene.clouds.push_back(std::move(cloud));
}

}  // namespace depthscope::viewer
