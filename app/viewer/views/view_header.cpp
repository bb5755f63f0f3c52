#include <fmt/core.h>

#include <algorithm>

#include "app/viewer/state/chain_edits.h"
#include "app/viewer/state/numbers.h"
#include "app/viewer/views/blend_view.h"
#include "render/plane_choice.h"

namespace depthscope::viewer {
namespace {

using render::Comparison;
using ui::px;

struct Legend {
  std::string low, high;
  std::function<Rgba(float)> color;
  std::vector<std::pair<const char*, Rgba>> keys;  // colours that are off the scale
  std::string help;
};

Legend depth_legend(const Workbench& bench) {
  const Range range = bench.look.range;
  return {number_text(range.low),
          number_text(range.high, "m"),
          [range, palette = bench.palette()](float along) {
            return render::depth_color(along, palette, range);
          },
          {{"none", render::missing_color(bench.preferences.color_map)}},
          "Depth in metres. Hatched pixels have no reading"};
}

std::optional<Legend> legend_of(const View& view,
                                const std::optional<render::PlaneDrawing>& drawing) {
  const Workbench& bench = view.bench;
  if (view.pane.shows == Pane::Shows::model || view.pane.shows == Pane::Shows::blend)
    return std::nullopt;
  if (view.pane.is_3d() && bench.preferences.paint == render::Paint::depth) {
    Legend legend = depth_legend(bench);
    legend.keys.clear();
    return legend;
  }
  if (!drawing) return std::nullopt;
  const Kind kind = drawing->plane.kind;
  if (drawing->before && drawing->comparison == Comparison::difference &&
      drawing->before.kind == kind) {
    if (kind == Kind::color || kind == Kind::tensor) return std::nullopt;
    const float reach = drawing->difference_reach * (kind == Kind::depth  ? 1000
                                                     : kind == Kind::mask ? 255
                                                                          : 1);
    Legend legend{number_text(-reach),
                  "+" + number_text(reach, kind == Kind::depth ? "mm" : ""),
                  render::difference_color,
                  {},
                  "After less before"};
    if (kind != Kind::depth) return legend;
    legend.keys = {{"gained", render::gained_color}, {"lost", render::lost_color}};
    legend.help +=
        ": blue came nearer and orange went farther. Green gained a reading and magenta lost one";
    return legend;
  }
  if (kind == Kind::depth) return depth_legend(bench);
  if (kind != Kind::field) return std::nullopt;
  if (const std::optional<Range> range = drawing->plane.brightness)
    return Legend{number_text(range->low),
                  number_text(range->high),
                  render::brightness_color,
                  {},
                  "The stored values. N fits them to this frame"};
  return Legend{number_text(drawing->range.low),
                "+" + number_text(drawing->range.high),
                render::signed_color,
                {},
                "A contour line every " + number_text(render::contour_step(drawing->range))};
}

// What does not fit in `room` is left out, the keys first.
void draw_legend(Workbench& bench, Legend legend, float room) {
  const auto width_of = [](std::string_view words) {
    return ui::text_width(words, ui::Font::small);
  };
  float keys_width = 0;
  for (const auto& [name, color] : legend.keys) keys_width += px(22) + width_of(name);
  const float ends_width = width_of(legend.low) + width_of(legend.high) + px(10);
  if (room - ends_width - keys_width < px(48)) {
    legend.keys.clear();
    keys_width = 0;
  }
  const float bar = std::floor(std::min(px(160), room - ends_width - keys_width));
  if (bar < px(24)) return;
  ImGui::SameLine(0, px(6));
  if (ImGui::InvisibleButton("legend", {ends_width + bar + keys_width, ImGui::GetFrameHeight()})) {
    bench.preferences.tab = Tab::display;
    bench.preferences.shows_side = true;
  }
  ui::tip(legend.help + ". Click for the settings");
  ui::report("legend", legend.low + " to " + legend.high);
  ui::report_item("legend");
  ImDrawList& list = *ImGui::GetWindowDrawList();
  ImVec2 pen = ImFloor(ImVec2(ImGui::GetItemRectMin().x,
                              (ImGui::GetItemRectMin().y + ImGui::GetItemRectMax().y) / 2));
  const auto write = [&](std::string_view words) {
    ui::draw_text(words, pen, {0, 0.5F}, ui::color::dim, ui::Font::small);
    pen.x += width_of(words) + px(5);
  };
  write(legend.low);
  constexpr int steps = 32;
  for (int i = 0; i < steps; ++i) {
    const ImU32 left = ui::packed(legend.color((i + 0.01F) / steps)),
                right = ui::packed(legend.color((i + 0.99F) / steps));
    list.AddRectFilledMultiColor(pen + ImVec2(bar * i / steps, -px(4)),
                                 pen + ImVec2(bar * (i + 1) / steps, px(4)), left, right, right,
                                 left);
  }
  pen.x += bar + px(5);
  write(legend.high);
  for (const auto& [name, color] : legend.keys) {
    list.AddRectFilled(pen + ImVec2(px(3), -px(5)), pen + ImVec2(px(13), px(5)), ui::packed(color));
    list.AddRect(pen + ImVec2(px(3), -px(5)), pen + ImVec2(px(13), px(5)), ui::color::faint);
    pen.x += px(17);
    write(name);
  }
}

std::string title_of(const View& view) {
  const Pane& pane = view.pane;
  if (pane.shows == Pane::Shows::model) return "model";
  if (pane.shows == Pane::Shows::blend) return "blend";
  if (pane.is_3d()) return pane.shows == Pane::Shows::mesh ? "mesh" : "cloud";
  const Preset& preset = view.bench.document.preset();
  const std::optional<size_t> position = position_of(preset, pane.pass);
  return position ? "after " + preset.label(*position) : view.bench.plane_of(pane);
}

void content_menu(const View& view, float room) {
  Pane& pane = view.pane;
  const std::string title = title_of(view);
  if (!ui::begin_dropdown("Shows", title,
                          std::min(room, ui::text_width(title, ui::Font::bold) + px(30)),
                          ui::Font::bold, 0))
    return ui::tip("Choose what this view shows");
  if (ui::item("cloud", pane.shows == Pane::Shows::cloud, "3D")) pane = {Pane::Shows::cloud};
  if (ui::item("mesh", pane.shows == Pane::Shows::mesh, "3D")) pane = {Pane::Shows::mesh};
  if (ui::item("blend", pane.shows == Pane::Shows::blend, "3D, as a photograph"))
    pane = {Pane::Shows::blend};
  if (ui::item("model", pane.shows == Pane::Shows::model, "3D, fused")) pane = {Pane::Shows::model};
  ImGui::Separator();
  if (const Snapshot* snapshot = view.bench.snapshot()) {
    const Plan& plan = *snapshot->plan;
    const ui::Scope scope("plane");
    for (const bool lists_raw : {false, true})
      for (const auto& [name, plane] : plan.names)
        if (render::names_raw_stream(plan, name) == lists_raw &&
            ui::item(name, !pane.is_3d() && name == title,
                     plane == no_plane ? "off"
                     : lists_raw       ? "from the source"
                                       : kind_name(plan.planes[plane].kind)))
          pane = {.plane = name};
  }
  ImGui::EndPopup();
}

void model_buttons(Workbench& bench) {
  ImGui::SameLine(0, px(6));
  if (ui::flat_button("Reset")) bench.modelling.reset();
  ui::tip("Forget the model, and start again from this frame");
  ImGui::SameLine(0, px(2));
  if (ui::flat_button("Settings")) {
    bench.preferences.tab = Tab::display;
    bench.preferences.shows_side = true;
  }
  ui::tip("The voxel size, the memory budget and the crop box");
}

// The actions work on the view that was last pointed at, which is the one whose button is clicked.
void buttons(const View& view, bool names_viewpoints, bool offers_world) {
  const Pane& pane = view.pane;
  Workbench& bench = view.bench;
  const Look::Eye& eye = bench.look.eyes[view.index];
  const auto add = [&](const char* name, ui::Icon icon, bool is_on) {
    action_button(bench, name, icon, is_on);
    ImGui::SameLine(0, px(2));
  };
  const auto add_viewpoint = [&](const char* name, render::Viewpoint from) {
    add(name, ui::Icon::none, eye.from == from && eye.orbit.is_flat);
  };
  if (offers_world) add("World", ui::Icon::none, bench.preferences.stays_in_world);
  if (names_viewpoints) {
    add_viewpoint("Front", render::Viewpoint::front);
    add_viewpoint("Top", render::Viewpoint::top);
    add_viewpoint("Side", render::Viewpoint::side);
  }
  if (pane.is_3d()) add("Opening", ui::Icon::reset, false);
  if (pane.shows == Pane::Shows::model) return ImGui::NewLine();
  add("Split", ui::Icon::split, pane.comparison == Comparison::split);
  if (!pane.is_3d())
    add("Difference", ui::Icon::difference, pane.comparison == Comparison::difference);
  ImGui::NewLine();
}

}  // namespace

void draw_view_header(const View& view, const ImRect& area,
                      const std::optional<render::PlaneDrawing>& drawing) {
  const bool is_model = view.pane.shows == Pane::Shows::model;
  const bool is_blend = view.pane.shows == Pane::Shows::blend;
  const bool offers_world = view.pane.is_3d() && !is_model && view.bench.look.has_poses;
  const float world_width = offers_world ? ui::text_width("World") + px(17) : 0;
  const bool names_viewpoints =
      view.pane.is_3d() && !is_blend && area.GetWidth() > px(is_model ? 400 : 300) + world_width;
  const float buttons_x = area.Max.x - px(54) - world_width -
                          (names_viewpoints ? ui::text_width("FrontTopSide") + px(50) : 0);
  ImGui::SetCursorScreenPos(area.Min + ImVec2(px(2), px(2)));
  content_menu(view, buttons_x - area.Min.x - px(4));
  if (is_model) model_buttons(view.bench);
  if (is_blend) offer_leaving_out(view.bench);
  if (const std::optional<Legend> legend = legend_of(view, drawing))
    draw_legend(view.bench, *legend, buttons_x - ImGui::GetItemRectMax().x - px(12));
  ImGui::SetCursorScreenPos({buttons_x, area.Min.y + px(2)});
  buttons(view, names_viewpoints, offers_world);
}

}  // namespace depthscope::viewer
