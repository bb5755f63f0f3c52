#include <utility>

#include "app/viewer/views/view.h"

namespace depthscope::viewer {

void frame_eye(const View& view, const render::Stage& stage, Size size, Look::Eye& eye) {
  if (eye.fixed_to != stage.fixed_to()) eye = {eye.from, stage.fixed_to()};
  if (eye.is_moved) return;
  render::Framing framing = view.bench.look.framing(view.pane, eye);
  // Stepping back to take in a lone camera that never moves would make the opening view small.
  const bool is_beside_camera = eye.from == render::Viewpoint::opening &&
                                stage.fixed_to() == render::FixedTo::rig &&
                                stage.survey().landmarks.size() == 1;
  framing.holds_cameras = !is_beside_camera && view.pane.shows != Pane::Shows::blend;
  if (eye.framed_for == size && eye.framing == framing) return;
  eye.framed_for = size;
  eye.framing = framing;
  eye.orbit = stage.opening(size, framing);
}

bool steer_eye(const View& view, Size size, Look::Eye& eye) {
  const ImGuiIO& io = ImGui::GetIO();
  const Vec2 drag = to_vec(io.MouseDelta);
  const Selection& selection = view.bench.selection;
  if (ImGui::IsItemActive() && !ImGui::IsItemActivated() && drag != Vec2{} &&
      (selection.drags_view() || view.is_panning())) {
    view.is_panning() ? eye.orbit.pan(drag, size) : eye.orbit.turn(drag, size);
    eye.is_moved = true;
  }
  if (!ImGui::IsItemHovered()) return false;
  view.bench.opened.want(view.planes.main, true);  // ready for a click
  if (io.MouseWheel != 0) {
    eye.orbit.zoom(io.MouseWheel);
    eye.is_moved = true;
  }
  return selection.is_moving() && ImGui::IsMouseDoubleClicked(0);
}

}  // namespace depthscope::viewer
