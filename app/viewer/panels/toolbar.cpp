#include <fmt/format.h>

#include "app/viewer/opening.h"
#include "app/viewer/panels/panels.h"

namespace depthscope::viewer {
namespace {

using ui::Icon;
using ui::px;

void source_menu(Workbench& bench) {
  const std::string title = bench.opened.stream()->title();
  const float width = std::clamp(ui::text_width(title, ui::Font::bold) + px(32), px(120), px(220));
  const bool is_open = ui::begin_dropdown("Source menu", title, width, ui::Font::bold);
  if (!is_open)
    return ui::tip("Open another source. Files and folders can also be dropped on the window");
  action_item(bench, "Open…");
  for (const auto& [label, address] : demo_sources)
    if (ui::item(label)) open_stream(bench, {address});
  if (!bench.preferences.recent.empty()) ImGui::Separator();
  for (const Recent& source : bench.preferences.recent) {
    ImGui::PushID(&source);
    const std::string all = fmt::format("{}{}", source.has_options() ? "with options: " : "",
                                        fmt::join(source.addresses, ", "));
    if (ui::item(title_of(source.addresses), false, ui::shortened(all, px(380))))
      open_stream(bench, source.addresses, source.options);
    ImGui::PopID();
  }
  ImGui::EndPopup();
}

void record_button(Workbench& bench, bool is_narrow) {
  const bool is_on = bench.recording.is_on();
  const float width = px(is_narrow ? 84 : 116);
  const char* label = is_narrow ? "MCAP" : "Save MCAP";
  ui::from_right(width + px(124));
  offer(bench, "Record",
        ui::labelled_button("Record", is_on ? "Stop" : label, Icon::record, ui::color::error, is_on,
                            width));
  ImGui::SameLine(0, px(2));
  const bool is_filtered = bench.recording.is_filtered();
  if (ui::begin_dropdown("What to record", is_filtered ? "filtered" : "raw", px(84))) {
    const auto choose = [&](bool filters) {
      bench.notices.attempt([&] { bench.recording.set_filtered(filters); });
    };
    if (ui::item("raw", !is_filtered, "as the camera gave it")) choose(false);
    if (ui::item("filtered", is_filtered, "through the passes")) choose(true);
    ImGui::EndPopup();
  }
  ui::tip(bench.opened.stream()->is_live() ? "What the MCAP file holds"
                                           : "What the MCAP file holds, over the loop range");
}

}  // namespace

void draw_toolbar(Workbench& bench, const ImRect& area) {
  const ui::Region region("toolbar", area, {px(8), px(7)});
  source_menu(bench);
  float gap = 0;
  const auto add = [&](const char* name, Icon icon, bool is_on) {
    ImGui::SameLine(0, std::exchange(gap, px(2)));
    action_button(bench, name, icon, is_on);
  };
  const int views = bench.preferences.view_count;
  gap = px(20);
  add("One view", Icon::one_view, views == 1);
  add("Two views", Icon::two_views, views == 2);
  add("Three views", Icon::three_views, views == 3);
  add("Four views", Icon::four_views, views == 4);
  const auto add_tool = [&](const char* name, Icon icon, Tool tool) {
    ImGui::SameLine(0, std::exchange(gap, px(2)));
    if (area.GetWidth() < px(1120))
      return action_button(bench, name, icon, bench.selection.tool() == tool);
    offer(bench, name, ui::labelled_button(name, name, icon, 0, bench.selection.tool() == tool));
  };
  gap = px(20);
  add_tool("Move", Icon::pointer, Tool::move);
  add_tool("Select", Icon::wand, Tool::select);
  add_tool("Probe", Icon::probe, Tool::probe);
  add_tool("Line", Icon::line, Tool::line);
  add_tool("Box", Icon::rectangle, Tool::box);
  ImGui::SameLine(0, px(20));
  ui::labelled_button("Raw", area.GetWidth() < px(900) ? "Raw" : "Hold for raw", Icon::eye, 0,
                      bench.look.shows_raw);
  offer(bench, "Raw", false);
  if (ImGui::IsItemActive()) bench.look.shows_raw = true;

  record_button(bench, area.GetWidth() < px(1160));
  ui::from_right(px(24));
  action_button(bench, "?");
}

}  // namespace depthscope::viewer
