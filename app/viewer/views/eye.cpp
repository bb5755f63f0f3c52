#include <utility>

#include "app/viewer/views/view.h"

namespace depthscope::viewer {

void frame_eye(const render::Stage& stage, Size size, Look::Eye& eye, bool opens_at_camera) {
  if (eye.fixed_to != stage.fixed_to()) eye = {eye.from, stage.fixed_to()};
  // A camera's place does not depend on the size.
  if (opens_at_camera && !eye.is_moved && eye.from == render::Viewpoint::opening) {
    if (std::exchange(eye.framed_for, Size{1, 1}) != Size{1, 1})
      eye.orbit = render::orbit_at_camera(stage.survey());
    return;
  }
  if (eye.is_moved || std::exchange(eye.framed_for, size) == size) return;
  // Stepping back to take in a lone camera that never moves would make the opening view small.
  const bool is_beside_camera = eye.from == render::Viewpoint::opening &&
                                stage.fixed_to() == render::FixedTo::rig &&
                                stage.survey().landmarks.size() == 1;
  eye.orbit = stage.opening(size, eye.from, !is_beside_camera);
}

bool steer_eye(const View& view, Size size, Look::Eye& eye) {
  const ImGuiIO& io = ImGui::GetIO();
  const Vec2 drag = to_vec(io.MouseDelta);
  const bool left_moves = view.bench.selection.is_moving();
  if (ImGui::IsItemActive() && !ImGui::IsItemActivated() && drag != Vec2{} &&
      (left_moves || view.is_panning())) {
    view.is_panning() ? eye.orbit.pan(drag, size) : eye.orbit.turn(drag, size);
    eye.is_moved = true;
  }
  if (!ImGui::IsItemHovered()) return false;
  view.bench.opened.want(view.planes.main, true);  // ready for a click
  if (io.MouseWheel != 0) {
    eye.orbit.zoom(io.MouseWheel);
    eye.is_moved = true;
  }
  return left_moves && ImGui::IsMouseDoubleClicked(0);
}

}  // namespace depthscope::viewer
