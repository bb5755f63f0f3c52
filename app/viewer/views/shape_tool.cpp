#include "app/viewer/views/shape_tool.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error.h"

namespace depthscope::viewer {
namespace {

using ui::px;

// From the middle of an eye's first pixel.
ImVec2 eye_origin(const View& view) { return ImFloor(view.body.Min) + ImVec2(0.5F, 0.5F); }

// At the bottom, as the tool in hand prompts at the top.
void advise(const View& view, std::string_view words) {
  if (words.empty()) return;
  ui::draw_tag(words, {view.body.GetCenter().x, view.body.Max.y - px(32)}, {0.5F, 1},
               ui::color::accent);
  ui::report("advice", words);
}

void draw_arrow(ImVec2 base, ImVec2 tip, float size, ImU32 ink) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImVec2 way = (tip - base) * ImInvLength(tip - base, 0), side(-way.y, way.x);
  for (const auto& [more, color] : {std::pair(px(1.5F), ui::color::shade), std::pair(0.0F, ink)}) {
    const ImVec2 back = tip - way * (size * 0.8F + more);
    list.AddLine(base, back, color, px(2) + 2 * more);
    list.AddTriangleFilled(tip + way * (size * 1.2F + 2 * more), back + side * (size + 1.5F * more),
                           back - side * (size + 1.5F * more), color);
  }
}

}  // namespace

ShapeTool::ShapeTool(const View& view) : view_(view), bench_(view.bench) {
  // A blend is to look like a photograph.
  const PassEntry* open = view.pane.shows == Pane::Shows::blend ? nullptr : bench_.shaped_pass();
  if (open != nullptr && bench_.snapshot() != nullptr) locate(*open);
}

void ShapeTool::locate(const PassEntry& entry) {
  const size_t camera = bench_.selection.camera();
  const interop::Delivery* delivery = view_.deliveries[camera];
  const PassStatus* status = bench_.snapshot()->status(entry.id);
  if (delivery == nullptr || status == nullptr) return;
  if (entry.pass->type == "plane_mask") return find_floor(entry);
  const std::optional<Pose> placing = bench_.stage().placing(delivery->pose);
  if (!placing) return;
  const Pose from_rig = *placing * bench_.opened.placing().motion_of(camera);
  if (entry.pass->type == "range_mask") {
    if (status->input == no_plane) return;
    camera_ = bench_.snapshot()->plan->planes[status->input].camera;
    to_view_ = from_rig * camera_.to_rig;
  } else if (!is_in_world(entry)) {
    to_view_ = from_rig;
  } else if (delivery->pose) {
    to_view_ = from_rig * delivery->pose->inverse();
  } else {
    obstacle_ = "Without a pose, a box in the world has no place";
  }
}

void ShapeTool::find_floor(const PassEntry& entry) {
  const size_t camera = bench_.selection.camera();
  const HostPlane depth = bench_.opened.inspect(bench_.input_of(entry.id, Kind::depth), camera);
  const std::optional<Pose> placing = bench_.stage().placing(bench_.snapshot()->pose);
  if (!depth || !placing || bench_.stage().survey().points.empty()) return;
  Ground found;
  try {
    found = fit_ground(entry, depth.pixels.as<const float>(), depth.camera);
  } catch (const Error&) {
    return;  // the card says why the pass cannot run
  }
  if (!found.exists()) {
    obstacle_ = "The pass finds no plane in this frame";
    return;
  }
  const Pose to_view = *placing * bench_.opened.placing().motion_of(camera) * depth.camera.to_rig;
  const Vec3 up = to_view.rotate(found.normal);
  floor_ = {up, found.offset - dot(up, to_view.translation)};
  to_view_ = Pose{};
}

const PassEntry* ShapeTool::entry() const { return to_view_ ? bench_.shaped_pass() : nullptr; }

Camera ShapeTool::own_eye(const Camera& eye) const {
  return render::placed(eye, to_view_->inverse());
}

Shape ShapeTool::shape(const Camera& eye) const {
  const PassEntry& open = *entry();
  if (open.pass->type == "box_mask") return box_shape(MaskBox::of(open), eye, px(44), lit_);
  if (open.pass->type == "range_mask") return range_shape(open, camera_, lit_);
  const render::Stage& stage = bench_.stage();
  return heights_shape(open, floor_, stage.survey().points, stage.grid().to_world.rotate({1, 0, 0}),
                       lit_);
}

void ShapeTool::make_room(Look::Eye& eye, Size size) const {
  if (!std::exchange(eye.must_hold_shape, false) || entry() == nullptr) return;
  constexpr int most_notches = 30;
  for (int notch = 0; notch < most_notches; ++notch) {
    const Camera own = own_eye(eye.orbit.camera(size));
    const auto is_seen = [&](Vec3 point) { return Handle{.at = point}.shown_at(own, px(24)); };
    const auto is_held = [&](const render::Line& line) {
      return is_seen(line.from) && is_seen(line.to);
    };
    if (std::ranges::all_of(shape(own).lines, is_held)) return;
    eye.orbit.zoom(-1);
    eye.is_moved = true;
  }
}

bool ShapeTool::is_dragging() const {
  return bench_.look.handle_drag && bench_.look.handle_drag->view == view_.index;
}

std::vector<ShapeTool::Shown> ShapeTool::shown(const Shape& shape, const Camera& eye) const {
  std::vector<Shown> all;
  if (bench_.selection.dropper() || bench_.opened.placing().hand() != Placing::Hand::none)
    return all;
  for (const Handle& handle : shape.handles) {
    if (is_dragging() ? handle.name != lit_ : handle.is_spare) continue;
    if (const std::optional<float> offset = handle.shown_at(eye, px(14)))
      all.push_back({&handle, *offset, *seen_at(eye, handle.at + handle.axis * *offset)});
  }
  return all;
}

bool ShapeTool::drag(const Camera& eye) {
  std::optional<Look::HandleDrag>& held = bench_.look.handle_drag;
  const ImGuiIO& io = ImGui::GetIO();
  const Vec2 mouse = to_vec(io.MousePos - eye_origin(view_));
  if (is_dragging()) {
    if (!ImGui::IsItemActive()) {
      held.reset();
      return ImGui::IsItemDeactivated();
    }
    lit_ = held->handle.name;
    // A press alone changes nothing, though the value may not be round.
    if (io.MouseDragMaxDistanceSqr[ImGuiMouseButton_Left] > px(2) * px(2))
      bench_.edit_pass(held->pass, [&](PassEntry& entry) {
        held->handle.change(entry, held->handle.pull(held->eye, held->offset, held->from, mouse));
      });
    return true;
  }
  if (entry() == nullptr || !ImGui::IsItemHovered() ||
      (ImGui::IsItemActive() && !ImGui::IsItemActivated()))
    return false;
  const Camera own = own_eye(eye);
  const Shape now = shape(own);
  std::optional<Shown> nearest;
  float least = px(11);
  for (const Shown& one : shown(now, own)) {
    const float distance = std::hypot(one.pixel.x - mouse.x, one.pixel.y - mouse.y);
    if (distance >= least - 0.5F) continue;
    least = distance;
    nearest = one;
  }
  if (!nearest) return false;
  lit_ = nearest->handle->name;
  if (!ImGui::IsItemClicked()) return false;
  held = {view_.index, entry()->id, *nearest->handle, nearest->offset, own, mouse};
  return true;
}

void ShapeTool::draw_handle(const Shown& one, const Camera& eye) const {
  const Handle& handle = *one.handle;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const bool is_lit = handle.name == lit_;
  const ImVec2 at = eye_origin(view_) + to_im(one.pixel);
  const ImU32 ink = is_lit ? IM_COL32_WHITE : ui::packed(handle.color);
  const float size = px(is_lit ? 6.5F : 5);
  const ImVec2 half(size, size), rim(px(1.5F), px(1.5F));
  switch (handle.form) {
    case Handle::Form::face:
      list.AddRectFilled(at - half - rim, at + half + rim, ui::color::shade, px(3));
      list.AddRectFilled(at - half, at + half, ink, px(2));
      // Hollow where the face itself is further on.
      if (one.offset < 0) list.AddRectFilled(at - half + rim, at + half - rim, ui::color::well, 1);
      break;
    case Handle::Form::arrow:
      if (const std::optional<Vec2> base = seen_at(eye, handle.base))
        draw_arrow(eye_origin(view_) + to_im(*base), at, size, ink);
      break;
    case Handle::Form::glide:
      list.AddCircleFilled(at, size + px(2.5F), ui::color::shade, 24);
      list.AddCircleFilled(at, size + px(1), ink, 24);
      break;
    case Handle::Form::turn:
      list.AddCircleFilled(at, size + px(5), ui::color::shade, 24);
      ui::draw_icon(ui::Icon::reset, at, ink);
      break;
  }
  ui::report_place("handle/" + handle.name, {at, at});
}

void ShapeTool::draw(render::CloudDrawing& cloud) const {
  advise(view_, obstacle_);
  if (entry() == nullptr) return;
  const Camera own = own_eye(cloud.eye);
  const Shape now = shape(own);
  for (render::Line line : now.lines) {
    line.from = to_view_->apply(line.from);
    line.to = to_view_->apply(line.to);
    cloud.lines.push_back(line);
  }
  if (!bench_.selection.dropper()) advise(view_, now.advice);
  const std::vector<Shown> handles = shown(now, own);
  for (size_t i = handles.size(); i-- > 0;) draw_handle(handles[i], own);
  const auto lit = std::ranges::find(now.handles, lit_, &Handle::name);
  if (lit == now.handles.end()) return;
  ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  const std::string& words = lit->reading;
  const float half_width = ui::text_width(words, ui::Font::small) / 2 + px(8);
  const ImVec2 room(half_width, px(12));
  ui::draw_tag(words,
               ImClamp(ImGui::GetMousePos() - ImVec2(0, px(26)), view_.body.Min + room,
                       view_.body.Max - room),
               {0.5F, 0.5F});
  ui::report("handle", words);
}

}  // namespace depthscope::viewer
