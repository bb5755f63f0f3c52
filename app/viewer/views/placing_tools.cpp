#include "app/viewer/views/placing_tools.h"

#include <fmt/core.h>

#include <algorithm>

#include "track/twist.h"

namespace depthscope::viewer {
namespace {

// Then the flat views show the camera that the next point belongs in.
void take_matching_point(Workbench& bench, const Spot& spot) {
  Placing& placing = bench.opened.placing();
  if (placing.hand() != Placing::Hand::points) return;
  bench.notices.attempt([&] { placing.add_point(spot); });
  const std::vector<Spot>& points = placing.points();
  const size_t other = points.size() > 1 ? points[points.size() - 2].lane : 0;
  bench.selection.choose_camera(points.size() % 2 == 0 ? placing.camera_in_hand() : other);
  if (placing.hand() == Placing::Hand::none) bench.look.survey_again();
}

}  // namespace

bool pick_matching_point(const View& view, const FindSpot& spot) {
  Workbench& bench = view.bench;
  const Placing& placing = bench.opened.placing();
  if (placing.hand() != Placing::Hand::points || view.pane.is_3d()) return false;
  const size_t count = placing.points().size(), camera = bench.selection.camera();
  view.prompt(fmt::format("Click point {} of 3{} in {}", count / 2 + 1,
                          count % 2 == 0 ? "" : " again",
                          bench.opened.stream()->camera_name(camera)));
  const HostPlane depth = bench.opened.inspect("depth", camera);
  const std::optional<Spot> here = ImGui::IsItemClicked() ? spot() : std::nullopt;
  if (here && here->point(depth)) {
    bench.tasks.later([&bench, here] { take_matching_point(bench, *here); });
  } else if (here) {
    bench.notices.tell("There is no reading there; pick another place");
  }
  return true;
}

void draw_matching_points(const View& view, const PlaceSpot& place) {
  const std::vector<Spot>& points = view.bench.opened.placing().points();
  for (size_t i = 0; i < points.size(); ++i) {
    const std::optional<Vec2> at = place(points[i]);
    if (!at) continue;
    ui::draw_icon(ui::Icon::probe, to_im(*at), ui::color::accent);
    ui::draw_tag(std::to_string(i / 2 + 1), to_im(*at) + ImVec2(ui::px(10), 0), {0, 0.5F});
  }
}

bool drag_camera(const View& view, const Camera& eye) {
  Workbench& bench = view.bench;
  Placing& placing = bench.opened.placing();
  const bool turns = placing.hand() == Placing::Hand::turn;
  if (!turns && placing.hand() != Placing::Hand::move) return false;
  const size_t camera = placing.camera_in_hand();
  view.prompt(fmt::format("Drag to {} {}. With Ctrl, the view", turns ? "turn" : "move",
                          bench.opened.stream()->camera_name(camera)));
  const ImGuiIO& io = ImGui::GetIO();
  if (!ImGui::IsItemActive() || !io.MouseDown[ImGuiMouseButton_Left] || io.KeyCtrl) return false;
  const Vec2 drag = to_vec(io.MouseDelta);
  const render::PlaneImage depth = view.image(view.planes.main, camera);
  if (ImGui::IsItemActivated() || drag == Vec2{} || !depth) return true;
  const std::optional<Pose> to_view = bench.stage().placing(view.deliveries[camera]->pose);
  if (!to_view) return true;

  // In the eye's frame, about the middle of what the camera sees.
  const Pose to_eye = eye.to_rig.inverse() * *to_view;
  const Range range = bench.stage().survey().range;
  const Vec3 pivot = (to_eye * placing.motion_of(camera) * depth.camera.to_rig)
                         .apply({0, 0, (range.low + range.high) / 2});
  Pose motion;
  if (turns) {
    const float radians = 1.5F / view.body.GetHeight();
    motion = track::pose_of({{}, {drag.y * radians, -drag.x * radians, 0}});
    motion.translation = pivot - motion.rotate(pivot);
  } else {
    motion.translation = Vec3{drag.x / eye.fx, drag.y / eye.fy, 0} * std::max(pivot.z, range.low);
  }
  placing.nudge(to_eye.inverse() * motion * to_eye);
  bench.look.eyes[view.index].is_moved = true;
  return true;
}

}  // namespace depthscope::viewer
