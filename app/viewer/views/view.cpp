#include "app/viewer/views/view.h"

#include <algorithm>
#include <cmath>

#include "app/viewer/state/numbers.h"
#include "app/viewer/views/dropper_tool.h"
#include "app/viewer/views/placing_tools.h"
#include "app/viewer/views/select_tool.h"
#include "core/length.h"
#include "render/plane_choice.h"

namespace depthscope::viewer {
namespace {

using ui::px;

void split_handle(const View& view, std::array<const char*, 2> sides) {
  const ImRect& body = view.body;
  float& split = view.pane.split;
  ImGui::SetCursorScreenPos({body.Min.x + split * body.GetWidth() - px(8), body.Min.y});
  ImGui::InvisibleButton("split", {px(16), body.GetHeight()});
  ui::report_item("split");
  if (ImGui::IsItemHovered() || ImGui::IsItemActive())
    ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  if (ImGui::IsItemActive())
    split = std::clamp((ImGui::GetMousePos().x - body.Min.x) / body.GetWidth(), 0.01F, 0.99F);
  const ImVec2 middle(std::round(body.Min.x + split * body.GetWidth()), body.GetCenter().y);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled({middle.x - px(1), body.Min.y}, {middle.x + px(1), body.Max.y},
                     ui::color::text);
  list.AddRectFilled(middle - ImVec2(px(5), px(14)), middle + ImVec2(px(5), px(14)),
                     ui::color::text, px(5));
  const bool is_pass = view.pane.pass != 0;
  if (sides[0] == nullptr) sides = {is_pass ? "before" : "raw", is_pass ? "after" : "filtered"};
  ui::draw_tag(sides[0], {middle.x - px(6), body.Min.y + px(6)}, {1, 0});
  ui::draw_tag(sides[1], {middle.x + px(6), body.Min.y + px(6)}, {0, 0});
}

// Outlined, so that it shows on any picture.
void draw_dot(ImVec2 centre, ImU32 color) {
  ImGui::GetWindowDrawList()->AddCircleFilled(centre, px(5), ui::color::shade);
  ImGui::GetWindowDrawList()->AddCircleFilled(centre, px(3), color);
}

}  // namespace

render::PlaneImage View::image(const std::string& plane, size_t lane) const {
  const interop::Delivery* delivery = deliveries[lane];
  const PlaneId id = delivery != nullptr ? delivery->plan->find(plane) : no_plane;
  if (id == no_plane) return {};
  const PlaneInfo& info = delivery->plan->planes[id];
  render::PlaneImage shown{delivery->image(id), info.kind, info.camera};
  if (render::is_brightness(*delivery->plan, id)) {
    shown.brightness = bench.field_range(plane, lane).value_or(render::unseen_brightness);
    shown.brightness->high /= bench.look.exposure;
  }
  return shown;
}

void View::take_mouse(bool is_split, std::array<const char*, 2> sides) const {
  if (is_split) split_handle(*this, sides);
  ImGui::SetCursorScreenPos(body.Min);
  ImGui::InvisibleButton("body", body.GetSize(), ImGuiButtonFlags_MouseButtonMask_);
  ui::report_item("body");
  if (ImGui::IsItemHovered() && !bench.selection.is_moving())
    ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeAll);
}

void View::prompt(std::string_view words) const {
  ui::draw_tag(words, {body.GetCenter().x, body.Min.y + px(8)}, {0.5F, 0}, ui::color::accent);
  ui::report("prompt", words);
}

bool View::is_panning() const {
  const ImGuiIO& io = ImGui::GetIO();
  if (!ImGui::IsItemActive() || ImGui::IsItemActivated()) return false;
  return !io.MouseDown[ImGuiMouseButton_Left] ||
         (bench.selection.drags_view() && (io.KeyShift || !pane.is_3d()));
}

void View::use_tool(const FindSpot& spot) const {
  // A drag that began on nothing, or with the dropper, marks nothing.
  bool& is_marking = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetItemID());
  if (ImGui::IsItemActivated()) is_marking = false;
  if (pick_matching_point(*this, spot)) return;
  if (bench.selection.dropper()) return use_dropper(*this, spot);
  if (bench.selection.is_selecting()) return use_select(*this, spot);
  if (!ImGui::IsItemActive() || !ImGui::IsMouseDown(ImGuiMouseButton_Left)) return;
  const bool starts = ImGui::IsItemActivated();
  if (bench.selection.is_moving() || (!starts && ImLengthSqr(ImGui::GetIO().MouseDelta) == 0))
    return;
  const std::optional<Spot> here = spot();
  if (starts) is_marking = here.has_value();
  if (!here || !is_marking) return;
  if (bench.selection.tool() != Tool::box || !pane.is_3d()) {
    bench.notices.attempt([&] { bench.selection.mark(*here, starts); });
  } else if (starts) {
    bench.notices.tell("Drag the box in a flat view");
  }
}

void View::draw_marks(const PlaceSpot& place) const {
  draw_matching_points(*this, place);
  draw_clicks(*this, place);
  const Marks& marks = bench.selection.marks();
  if (marks.line) {
    const auto from = place((*marks.line)[0]), to = place((*marks.line)[1]);
    if (from && to) {
      ImGui::GetWindowDrawList()->AddLine(to_im(*from), to_im(*to), ui::color::shade, px(4));
      ImGui::GetWindowDrawList()->AddLine(to_im(*from), to_im(*to), ui::color::text, px(2));
      draw_dot(to_im(*from), ui::color::accent);
      draw_dot(to_im(*to), ui::color::text);
      if (const auto metres = line_length(bench.opened, *marks.line, "depth");
          metres && *metres > 0)
        ui::draw_tag(length_text(*metres), (to_im(*from) + to_im(*to)) / 2 - ImVec2(0, px(8)),
                     {0.5F, 1});
    }
  }
  if (const auto at = marks.probe ? place(*marks.probe) : std::nullopt) {
    ui::report_place("probe", {to_im(*at), to_im(*at)});
    ImGui::GetWindowDrawList()->AddCircle(to_im(*at), px(5), ui::color::shade, 0, px(4));
    ui::draw_icon(ui::Icon::probe, to_im(*at), ui::color::text);
  }
}

void View::draw_message(std::string_view words) const {
  ImFont* font = ui::font(ui::Font::regular);
  const float width = body.GetWidth() - px(48);
  const ImVec2 size =
      font->CalcTextSizeA(font->FontSize, FLT_MAX, width, words.begin(), words.end());
  ImGui::GetWindowDrawList()->AddText(font, font->FontSize, ImFloor(body.GetCenter() - size / 2),
                                      ui::color::dim, words.begin(), words.end(), width);
  ui::report("message", words);
}

std::optional<float> line_length(Opened& opened, const std::array<Spot, 2>& line,
                                 const std::string& plane) {
  std::vector<Vec3> in_rig, in_world;
  for (const Spot& spot : line) {
    const HostPlane depth = opened.inspect(plane, spot.lane);
    const std::optional<Vec3> point = spot.point(depth);
    if (!point) return std::nullopt;
    in_rig.push_back((opened.placing().motion_of(spot.lane) * depth.camera.to_rig).apply(*point));
    if (const auto& pose = opened.snapshot(spot.lane)->pose)
      in_world.push_back(pose->apply(in_rig.back()));
  }
  // The rig may have moved between two cameras' exposures.
  const bool uses_poses = line[0].lane != line[1].lane && in_world.size() == 2;
  const std::vector<Vec3>& ends = uses_poses ? in_world : in_rig;
  return length(ends[0] - ends[1]);
}

}  // namespace depthscope::viewer
