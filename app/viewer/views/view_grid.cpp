#include "app/viewer/views/view_grid.h"

#include <algorithm>
#include <cmath>

#include "app/viewer/state/chain_edits.h"
#include "render/plane_choice.h"

namespace depthscope::viewer {
namespace {

using ui::px;

ViewPlanes cloud_planes(const Workbench& bench, const Pane& pane, const Plan* plan) {
  const PlaneId chosen = plan != nullptr ? plan->find(bench.look.cloud_depth) : no_plane;
  ViewPlanes planes{.main = "depth"};
  if (chosen != no_plane && plan->planes[chosen].kind == Kind::depth)
    planes.main = bench.look.cloud_depth;
  if (bench.look.shows_raw) planes.main = "raw_depth";
  if (pane.comparison && !bench.look.shows_raw) planes.before = "raw_depth";
  const size_t camera = bench.selection.camera();
  if (pane.shows != Pane::Shows::blend) planes.under = bench.uncut(planes.main, camera);
  if (bench.preferences.paint != render::Paint::color && pane.shows != Pane::Shows::blend)
    return planes;
  planes.color = bench.look.cloud_color;
  if (plan == nullptr) return planes;
  const std::string raw = render::raw_paint_plane(*plan, planes.color);
  if (bench.look.shows_raw) planes.color = raw;
  if (!planes.before.empty()) planes.color_before = raw;
  if (pane.shows != Pane::Shows::blend) planes.color_under = bench.uncut(planes.color, camera);
  return planes;
}

ViewPlanes planes_of(const Workbench& bench, const Pane& pane) {
  const Plan* plan = bench.snapshot() != nullptr ? bench.snapshot()->plan.get() : nullptr;
  if (pane.shows == Pane::Shows::model) return {"depth"};
  if (pane.is_3d()) return cloud_planes(bench, pane, plan);
  const Preset& preset = bench.document.preset();
  const std::optional<size_t> position = position_of(preset, pane.pass);
  ViewPlanes planes{position ? preset.label(*position) + ".out" : bench.plane_of(pane)};
  const PlaneId id = plan != nullptr ? plan->find(planes.main) : no_plane;
  if (id == no_plane) return planes;
  const PlaneInfo& info = plan->planes[id];
  // What was made from nothing of its own kind is compared with the picture that it lies on.
  std::string raw = render::raw_plane_for(*plan, id);
  if (raw.empty()) raw = render::plane_under(*plan, info.camera);
  if (bench.look.shows_raw && !raw.empty()) return {raw};
  if (pane.comparison) planes.before = position ? preset.label(*position) + ".in" : raw;
  if (info.kind == Kind::mask) planes.under = render::plane_under(*plan, info.camera);
  // A shape is worked in 3D, and the flat views show what comes of it.
  if ((info.kind == Kind::color || info.kind == Kind::depth) && !bench.pointed_plane().empty())
    planes.under = bench.uncut(planes.main, bench.selection.camera());
  return planes;
}

bool is_delivered(const ViewPlanes& planes, const interop::Delivery* delivery) {
  return delivery == nullptr || std::ranges::all_of(planes.all(), [&](const std::string& name) {
           return name.empty() || std::ranges::count(delivery->plan->request.wanted, name) > 0;
         });
}

// In the order of the panes: the first is on the right, and the rest fill up from the bottom left.
std::vector<ImRect> lay_out(const ImRect& area, Preferences& preferences) {
  const int count = preferences.view_count;
  if (count == 1) return {area};
  Vec2& divide = preferences.divide;
  const ImVec2 low = ImFloor(area.Min + area.GetSize() * to_im(divide)) - ImVec2(px(2), px(2));
  const ImVec2 high = low + ImVec2(px(4), px(4));
  const auto share = [&](ImVec2 mouse) {
    return ImClamp((mouse - area.Min) / area.GetSize(), ImVec2(divides.low, divides.low),
                   ImVec2(divides.high, divides.high));
  };
  if (const auto mouse = drag_edge("columns", {low.x, area.Min.y, high.x, area.Max.y}))
    divide.x = share(*mouse).x;
  const ImRect left(area.Min, {low.x, area.Max.y}), right({high.x, area.Min.y}, area.Max);
  if (count == 2) return {right, left};
  if (const auto mouse =
          drag_edge("rows", {area.Min.x, low.y, count == 3 ? low.x : area.Max.x, high.y}))
    divide.y = share(*mouse).y;
  const auto top = [&](const ImRect& column) { return ImRect(column.Min, {column.Max.x, low.y}); };
  const auto bottom = [&](const ImRect& column) {
    return ImRect({column.Min.x, high.y}, column.Max);
  };
  if (count == 3) return {right, bottom(left), top(left)};
  return {top(right), bottom(left), top(left), bottom(right)};
}

}  // namespace

std::optional<ImVec2> drag_edge(const char* name, const ImRect& strip) {
  ImGui::SetCursorScreenPos(strip.Min);
  ImGui::InvisibleButton(name, ImMax(strip.GetSize(), {1, 1}));
  ui::report_item(name);
  if (ImGui::IsItemHovered() || ImGui::IsItemActive()) {
    ImGui::SetMouseCursor(strip.GetWidth() < strip.GetHeight() ? ImGuiMouseCursor_ResizeEW
                                                               : ImGuiMouseCursor_ResizeNS);
    ImGui::GetWindowDrawList()->AddRectFilled(strip.Min, strip.Max, ui::color::chosen);
  }
  return ImGui::IsItemActive() && ImGui::IsMouseDragging(0, 1) ? std::optional(ImGui::GetMousePos())
                                                               : std::nullopt;
}

void ViewGrid::draw(Workbench& bench, const ImRect& area,
                    std::span<const interop::Delivery* const> deliveries, Backdrop& backdrop) {
  const ui::Region region("views", area, {});
  const std::vector<ImRect> places = lay_out(area, bench.preferences);
  const size_t first = bench.panes.first();
  for (size_t index = first; index < first + places.size(); ++index) {
    Pane& pane = bench.preferences.panes[index];
    const ViewPlanes wanted = planes_of(bench, pane);
    for (const std::string& name : wanted.all()) bench.opened.want(name);
    if (is_delivered(wanted, deliveries[bench.selection.camera()])) shown_[index] = wanted;

    const ImRect& place = places[index - first];
    const ImRect header(place.Min, {place.Max.x, place.Min.y + px(28)}),
        body(header.GetBL(), place.Max);
    if (body.GetWidth() < 8 || body.GetHeight() < 8) continue;
    if (ImGui::IsWindowHovered() && place.Contains(ImGui::GetMousePos()))
      bench.panes.point_at(index);
    backdrop.fills.push_back({to_rect(header), ui::unpacked(ui::color::panel)});
    const size_t pictures = backdrop.scene.planes.size() + backdrop.scene.clouds.size();

    const ui::Scope scope("view " + std::to_string(index + 1));
    const View view{bench, index, pane, shown_[index], body, deliveries, backdrop.scene};
    ui::report("draws",
               shown_[index].main +
                   (shown_[index].before.empty() ? "" : " against " + shown_[index].before));
    std::optional<render::PlaneDrawing> drawing;
    ImGui::PushClipRect(body.Min, body.Max, true);
    if (pane.shows == Pane::Shows::model) {
      draw_model_view(view);
    } else if (pane.is_3d()) {
      draw_cloud_view(view);
    } else {
      drawing = draw_plane_view(view);
    }
    if (bench.look.shows_raw)
      ui::draw_tag("raw", body.Min + ImVec2(px(6), px(6)), {}, ui::color::warning);
    ImGui::PopClipRect();
    if (pictures == backdrop.scene.planes.size() + backdrop.scene.clouds.size())
      backdrop.fills.push_back({to_rect(body), render::view_background});
    ImGui::PushClipRect(header.Min, header.Max, true);
    draw_view_header(view, header, drawing);
    ImGui::PopClipRect();
  }
}

}  // namespace depthscope::viewer
