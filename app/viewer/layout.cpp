#include "app/viewer/layout.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/viewer/panels/panels.h"

namespace depthscope::viewer {
namespace {

using ui::px;

ImRect take_top(ImRect& area, float height) {
  const float top = std::exchange(area.Min.y, std::min(area.Max.y, area.Min.y + height));
  return {area.Min.x, top, area.Max.x, area.Min.y};
}

ImRect take_bottom(ImRect& area, float height) {
  const float bottom = std::exchange(area.Max.y, std::max(area.Min.y, area.Max.y - height));
  return {area.Min.x, area.Max.y, area.Max.x, bottom};
}

void draw_side(Workbench& bench, const ImRect& area) {
  const ui::Region region("side", area, {px(8), px(8)});
  const std::vector<std::string> tabs{"Passes", "Display", "Source", "Export", "Fly"};
  Tab& tab = bench.preferences.tab;
  if (int chosen = static_cast<int>(tab); ui::segments(tabs, chosen))
    tab = static_cast<Tab>(chosen);
  ImGui::Dummy({});
  if (tab == Tab::passes) return draw_chain(bench);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(4), 0});
  ImGui::BeginChild(tabs[static_cast<size_t>(tab)].c_str(), {}, false,
                    ImGuiWindowFlags_AlwaysUseWindowPadding);
  ImGui::PopStyleVar();
  constexpr std::array panels{draw_chain, draw_display, draw_source, draw_export, draw_fly};
  panels[static_cast<size_t>(tab)](bench);
  ImGui::EndChild();
}

}  // namespace

Backdrop Layout::draw(Workbench& bench, std::span<const interop::Delivery* const> deliveries,
                      float frames_per_second, bool shows_notices) {
  Backdrop backdrop{ui::unpacked(ui::color::bar)};
  const auto ground = [&](const ImRect& area, ImU32 color) {
    if (!to_rect(area).is_empty()) backdrop.fills.push_back({to_rect(area), ui::unpacked(color)});
    return area;
  };
  ImRect rest({}, ImGui::GetIO().DisplaySize);
  draw_toolbar(bench, take_top(rest, px(38)));
  const ImRect status_bar = take_bottom(rest, px(26));
  draw_timeline(bench, take_bottom(rest, timeline_height(*bench.opened.stream())));
  const ImVec2 below_toolbar = rest.Min;
  draw_banner(bench, rest);
  ground({below_toolbar, rest.GetTR()}, ui::color::warning_ground);

  if (Preferences& preferences = bench.preferences; preferences.shows_side) {
    const float right = rest.Max.x;
    rest.Max.x -= std::min(px(preferences.side_width), std::floor(rest.GetWidth() / 2));
    draw_side(bench, ground({rest.GetTR(), {right, rest.Max.y}}, ui::color::panel));
    rest.Max.x -= px(4);
    const ImRect edge(rest.GetTR(), rest.Max + ImVec2(px(4), 0));
    const ui::Region region("side edge", edge, {});
    if (const auto mouse = drag_edge("side edge", edge))
      preferences.side_width =
          std::clamp((right - mouse->x) * 1000 / px(1000), side_widths.low, side_widths.high);
  }
  // It comes with the tool, so that the picture does not move under a drag.
  std::optional<ImRect> strip;
  const Marks& marks = bench.selection.marks();
  if (!marks.is_empty() || bench.selection.is_measuring()) {
    strip = ground(take_bottom(rest, std::min(px(158), std::floor(rest.GetHeight() / 2))),
                   ui::color::panel);
    take_bottom(rest, px(4));
  }
  views_.draw(bench, rest, deliveries, backdrop);
  if (strip) measurements_.draw(bench, *strip);
  if (!marks.probe && !marks.box) measurements_.forget(bench.tasks);

  draw_status_bar(bench, status_bar, frames_per_second);
  if (shows_notices) draw_notices(bench.notices, rest);
  draw_help(std::exchange(bench.requests.help, false));
  file_dialog_.draw(std::exchange(bench.requests.file, std::nullopt), bench.tasks);
  for (const auto& [area, color] : ui::take_grounds()) ground(area, color);
  return backdrop;
}

}  // namespace depthscope::viewer
