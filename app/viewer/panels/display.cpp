#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/viewer/panels/panels.h"
#include "app/viewer/state/numbers.h"
#include "render/plane_choice.h"

namespace depthscope::viewer {
namespace {

using ui::px;

// Out to here the histogram shows every reading, and both ends of the range.
Range histogram_span(const Look& look) {
  return {0, std::max(look.in_rig.survey().range.high * 1.25F, look.range.high)};
}

void set_range_end(Range& range, bool is_near, float metres) {
  constexpr float narrowest = 0.001F;
  if (!std::isfinite(metres)) return;
  if (is_near) range.low = std::clamp(metres, 0.0F, range.high - narrowest);
  if (!is_near) range.high = std::clamp(metres, range.low + narrowest, 1e6F);
}

void histogram(Workbench& bench) {
  Look& look = bench.look;
  const Range span = histogram_span(look);
  ImGui::InvisibleButton("Histogram", {ImGui::GetContentRegionAvail().x, px(92)});
  ui::report_item("Histogram");
  ui::tip("This frame's readings. Drag either end of the colour range");
  const ImRect box(ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
  const float left = box.Min.x + px(6), width = box.GetWidth() - px(12), floor = box.Max.y - px(18);
  const auto x_of = [&](float metres) { return std::floor(left + width * metres / span.high); };
  const float place = (ImGui::GetMousePos().x - left) / width;
  bool& holds_near = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetItemID());
  if (ImGui::IsItemActivated())
    holds_near = place * span.high < (look.range.low + look.range.high) / 2;
  if (ImGui::IsItemActive()) set_range_end(look.range, holds_near, slider_value(span, place));
  if (ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);

  std::array<int, 72> counts{};
  if (const HostPlane depth = bench.opened.inspect("depth", bench.selection.camera()))
    for (const float metres : render::survey_depth(depth.pixels, depth.camera).readings)
      if (const float bin = metres / span.high * counts.size(); bin < counts.size())
        ++counts[static_cast<size_t>(bin)];
  ImDrawList& list = *ImGui::GetWindowDrawList();
  ui::draw_ground(box, ui::color::well);
  const float most = std::max(1, std::ranges::max(counts)), step = span.high / counts.size();
  for (size_t i = 0; i < counts.size(); ++i) {
    const float along = ((i + 0.5F) * step - look.range.low) / (look.range.high - look.range.low);
    const Rgba color = render::depth_color(ImSaturate(along), bench.palette(), look.range);
    // The root keeps a small near object visible beside a wall.
    list.AddRectFilled({x_of(i * step), floor - std::sqrt(counts[i] / most) * px(66) - px(2)},
                       {x_of((i + 1) * step), floor},
                       along == ImSaturate(along) ? ui::packed(color) : ui::color::hovered);
  }
  for (const float end : {look.range.low, look.range.high}) {
    list.AddRectFilled({x_of(end) - px(1), box.Min.y + px(4)}, {x_of(end) + px(1), floor},
                       ui::color::text);
    list.AddRectFilled({x_of(end) - px(4), box.Min.y + px(4)},
                       {x_of(end) + px(4), box.Min.y + px(18)}, ui::color::text, px(2));
  }
  const float tick = render::round_step(span.high / 3);
  for (int i = 0; i * tick < span.high * 0.94F; ++i)
    ui::draw_text(number_text(i * tick, "m"), {x_of(i * tick), box.Max.y - px(2)},
                  {i == 0 ? 0 : 0.5F, 1}, ui::color::dim, ui::Font::small);
}

template <class Enum>
void choice_row(const char* label, const char* help, const std::vector<std::string>& names,
                Enum& value) {
  ui::row(label, help);
  const auto chosen = ui::dropdown(label, names[static_cast<size_t>(value)], names, -px(22));
  ui::tip(help);
  if (chosen) value = static_cast<Enum>(std::ranges::find(names, *chosen) - names.begin());
}

void number_row(const char* label, const char* help, float& value, float initial, Range range,
                std::string_view unit) {
  ui::row(label, help);
  if (const auto changed = ui::number(label, value, range, unit, -px(22));
      changed && std::isfinite(*changed))
    value = std::clamp(*changed, range.low, range.high);
  ui::tip(help);
  if (value == initial) return;
  ui::from_right(px(20));
  if (ui::flat_button(fmt::format("{} reset", label), ui::Icon::reset)) value = initial;
  ui::tip("Reset to " + number_text(initial, unit));
}

void switch_row(const char* label, const char* help, bool& is_on) {
  ui::row(label, help);
  ui::toggle(label, is_on);
  ui::tip(help);
}

bool has_brightness(const FrameShape& shape) {
  return std::ranges::any_of(shape.streams, [](const StreamShape& stream) {
    return stream_kind(stream.name) == Kind::field;
  });
}

bool is_depth_plane(const Plan& plan, PlaneId plane) {
  return plane != no_plane && plan.planes[plane].kind == Kind::depth;
}

// Gives the name that is chosen, of the planes that suit.
std::optional<std::string> plane_row(const Plan& plan, const char* label, const char* help,
                                     bool (*suits)(const Plan&, PlaneId),
                                     const std::string& shown) {
  std::vector<std::string> names;
  for (const auto& [name, plane] : plan.names)
    if (suits(plan, plane)) names.push_back(name);
  if (names.empty()) return std::nullopt;
  ui::row(label, help);
  std::optional<std::string> chosen = ui::dropdown(label, shown, names, -px(22));
  ui::tip(help);
  return chosen;
}

void cloud_plane_rows(const Plan& plan, Look& look) {
  look.cloud_depth = plane_row(plan, "Shape from", "The depth plane that is drawn in 3D",
                               is_depth_plane, look.cloud_depth)
                         .value_or(look.cloud_depth);
  look.cloud_color = plane_row(plan, "Colour from", "The colour or infrared that is drawn in 3D",
                               render::can_paint, render::paint_plane(plan, look.cloud_color))
                         .value_or(look.cloud_color);
}

void background_rows(std::optional<Rgba>& background) {
  ui::heading("Blend");
  bool is_cut_out = background.has_value();
  switch_row("Cut-out", "Show a background wherever there is no reading, and fill no holes",
             is_cut_out);
  if (is_cut_out != background.has_value())
    background = is_cut_out ? std::optional(Rgba{0, 177, 64, 255}) : std::nullopt;
  if (!background) return;
  ui::row("Background", "Red, green and blue, from 0 to 255");
  const float width = (ImGui::GetContentRegionAvail().x - px(38)) / 3;
  for (const auto& [name, level] :
       {std::pair{"Red", &background->r}, {"Green", &background->g}, {"Blue", &background->b}}) {
    if (const auto typed = ui::number_field(name, *level, "", width);
        typed && std::isfinite(*typed))
      *level = static_cast<uint8_t>(std::clamp(*typed, 0.0, 255.0));
    ImGui::SameLine();
  }
  ImGui::NewLine();
}

}  // namespace

void draw_display(Workbench& bench) {
  Preferences& preferences = bench.preferences;
  Look& look = bench.look;
  if (std::ranges::count(bench.panes.on_screen(), Pane::Shows::model, &Pane::shows) > 0)
    draw_model_settings(bench);
  if (std::ranges::count(bench.panes.on_screen(), Pane::Shows::blend, &Pane::shows) > 0)
    background_rows(look.background);
  ui::heading("Depth colours");
  histogram(bench);
  ui::row("Range", "The depths at the two ends of the colour map");
  const float width = (ImGui::GetContentRegionAvail().x - px(62)) / 2;
  if (const auto typed = ui::number_field("Near", look.range.low, "m", width))
    set_range_end(look.range, true, *typed);
  ImGui::SameLine();
  if (const auto typed = ui::number_field("Far", look.range.high, "m", width))
    set_range_end(look.range, false, *typed);
  ImGui::SameLine();
  offer(bench, "Auto", ui::button("Auto", false, -1));
  choice_row("Colour map", "Equalised gives each colour as many readings as any other",
             {render::color_map_names.begin(), render::color_map_names.end()},
             preferences.color_map);
  number_row("Difference", "The change of depth that a difference view shows at full strength",
             look.difference_reach_m, Look{}.difference_reach_m, {0.001F, 1}, "m");
  if (bench.snapshot() != nullptr && has_brightness(bench.snapshot()->plan->shape)) {
    ui::heading("Infrared and confidence");
    number_row("Exposure",
               "Below 1 shows what is near and bright, and above 1 what is far and dark",
               look.exposure, 1, {0.01F, 100}, "×");
  }

  ui::heading("Cloud and mesh");
  choice_row("Paint", "Clay shows the shape best", {"colour", "depth", "clay"}, preferences.paint);
  number_row("Point size", "At 1 the points just touch", preferences.point_size, 1, point_sizes,
             "×");
  if (bench.snapshot() != nullptr) cloud_plane_rows(*bench.snapshot()->plan, look);
  switch_row("Floor grid", "Squares of a round size on the floor", preferences.shows_grid);
  switch_row("Frusta", "Where each camera stands, what it sees, and its path",
             preferences.shows_frusta);

  ui::heading("Window");
  ui::row("Text size", "On top of the desktop's own scale");
  action_button(bench, "Smaller");
  ImGui::SameLine();
  ui::text(fmt::format("{:.0f}%", preferences.text_scale * 100));
  ImGui::SameLine();
  action_button(bench, "Larger");
}

}  // namespace depthscope::viewer
