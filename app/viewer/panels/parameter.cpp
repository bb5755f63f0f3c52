#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/viewer/models.h"
#include "app/viewer/panels/panels.h"
#include "core/click.h"
#include "core/error.h"
#include "core/length.h"

namespace depthscope::viewer {
namespace {

using ui::px;
using Numbers = std::vector<float>;

// The control for one parameter, made from its declaration.
class Control {
 public:
  Control(Workbench& bench, const PassEntry& entry, size_t position)
      : bench_(bench),
        id_(entry.id),
        declared_(entry.pass->parameters[position]),
        value_(entry.values[position]),
        help_(fmt::format("{}. Takes {}{}", declared_.help, declared_.accepted(),
                          declared_.unit.empty() ? "" : " " + declared_.unit)) {}

  void draw() {
    std::string label = declared_.key;
    std::ranges::replace(label, '_', ' ');
    ui::row(label, help_);
    // The name of the first part shares the label's room, and may need more.
    if (!declared_.parts.empty())
      ImGui::SetCursorScreenPos({std::max(ImGui::GetCursorScreenPos().x,
                                          ImGui::GetItemRectMax().x + px(10) +
                                              ui::text_width(declared_.parts[0], ui::Font::small)),
                                 ImGui::GetCursorScreenPos().y});
    ImGui::BeginGroup();
    switch (declared_.type) {
      case ParameterType::flag: flag(); break;
      case ParameterType::integer: integer(); break;
      case ParameterType::real: real(); break;
      case ParameterType::choice: choice(); break;
      case ParameterType::reals: reals(); break;
      case ParameterType::color:
      case ParameterType::colors: colors(); break;
      case ParameterType::path: path(); break;
      case ParameterType::clicks: clicks(); break;
    }
    ImGui::EndGroup();
    if (declared_.type != ParameterType::clicks) ui::tip(help_);
    if (value_ == declared_.initial) return;
    ui::from_right(px(20));
    if (ui::flat_button(declared_.key + " reset", ui::Icon::reset)) set(declared_.initial);
    ui::tip(declared_.type == ParameterType::clicks
                ? "Remove them all"
                : "Reset to " + declared_.to_toml(declared_.initial));
  }

 private:
  // Widths leave room for the reset button.
  static float rest() { return -px(22); }

  void set(const Value& value) {
    bench_.edit_pass(id_, [&](PassEntry& entry) { entry.set(declared_.key, value); });
  }

  std::optional<float> number(const std::string& name, float value, bool is_whole = false) {
    const std::optional<float> changed = ui::number(
        name, value, declared_.slider, declared_.unit == "degrees" ? "°" : declared_.unit, rest());
    if (!changed) return changed;
    const bool is_dragged = ImGui::IsMouseDown(0) && !ImGui::IsItemDeactivatedAfterEdit();
    if (is_whole && is_dragged) return std::round(*changed);
    if (*changed >= declared_.range.low && *changed <= declared_.range.high &&
        (!is_whole || *changed == std::round(*changed)))
      return changed;
    bench_.notices.tell(fmt::format("{} must be {}", declared_.key, declared_.accepted()), true);
    return std::nullopt;
  }

  void flag() {
    if (bool is_on = std::get<bool>(value_); ui::toggle(declared_.key, is_on)) set(is_on);
  }

  void integer() {
    if (const auto changed = number(declared_.key, std::get<int>(value_), true))
      set(static_cast<int>(*changed));
  }

  void real() {
    if (const auto changed = number(declared_.key, std::get<float>(value_))) set(*changed);
  }

  void choice() {
    if (const auto chosen =
            ui::dropdown(declared_.key, std::get<std::string>(value_), declared_.choices, rest()))
      set(*chosen);
  }

  void reals() {
    Numbers numbers = std::get<Numbers>(value_);
    for (size_t i = 0; i < numbers.size(); ++i) {
      const std::string name = fmt::format("{} {}", declared_.key, i);
      if (i < declared_.parts.size()) {
        ui::draw_text(declared_.parts[i],
                      ImGui::GetCursorScreenPos() + ImVec2(-px(5), ImGui::GetFrameHeight() / 2),
                      {1, 0.5F}, ui::color::dim, ui::Font::small);
        ui::report(name + " label", declared_.parts[i]);
      }
      const auto changed = number(name, numbers[i]);
      if (!changed) continue;
      numbers[i] = *changed;
      set(numbers);
    }
  }

  void path() {
    if (const auto typed =
            ui::text_field(declared_.key, std::get<std::string>(value_), rest() - px(26), "none"))
      bench_.edit_pass(id_, [&](PassEntry& entry) {
        entry.set(declared_.key, typed->empty() ? *typed : lasting_address(*typed));
        entry.has_relative_paths = !typed->starts_with('/') && !typed->starts_with('~');
      });
    ImGui::SameLine(0, px(2));
    if (!ui::flat_button(declared_.key + " browse", ui::Icon::folder)) return;
    bench_.requests.file = {
        declared_.help, FileRequest::Mode::source, ".",
        [&bench = bench_, id = id_, key = declared_.key](const std::string& file) {
          bench.edit_pass(id, [&](PassEntry& entry) {
            entry.set(key, file);
            entry.has_relative_paths = true;
          });
        }};
    if (declared_.key == model_key)
      list_models(*bench_.requests.file, std::get<std::string>(value_));
  }

  void clicks() {
    std::vector<Click> all = clicks_in(std::get<Numbers>(value_));
    ui::report(declared_.key, declared_.to_toml(value_));
    if (all.empty()) ui::text("no clicks", ui::color::faint, ui::Font::small);
    for (size_t i = 0; i < all.size(); ++i) {
      if (!click_row(fmt::format("{} {}", declared_.key, i), all[i])) continue;
      all.erase(all.begin() + i);
      return set(numbers_of(all));
    }
  }

  // Returns whether it is to be removed.
  bool click_row(const std::string& name, const Click& click) {
    const bool has_frames = !bench_.opened.stream()->is_live();
    const std::string place = click.is_pixel
                                  ? fmt::format("pixel {}, {}", click.place.x, click.place.y)
                                  : fmt::format("{:.2f} m", length(click.place));
    const float width = ImGui::GetContentRegionAvail().x + rest() - ImGui::GetFrameHeight();
    const std::string words = has_frames ? fmt::format("frame {}, {}", click.frame, place) : place;
    if (ui::labelled_button(name, ui::shortened(words, width - px(27)), ui::Icon::record,
                            click.is_pixel ? 0 : ui::packed(click.color), false, width) &&
        has_frames) {
      bench_.opened.steer([](Transport& transport) { transport.is_playing = false; });
      bench_.opened.seek(click.frame);
    }
    // A dark colour would be lost on the card.
    ImGui::GetWindowDrawList()->AddCircle(
        ImFloor(ImGui::GetItemRectMin() + ImVec2(px(14), ImGui::GetFrameHeight() / 2)), px(6),
        ui::color::dim, 20);
    if (has_frames) ui::tip("Go to the frame that was clicked");
    ImGui::SameLine(0, 0);
    const bool goes = ui::flat_button(name + " remove", ui::Icon::close);
    ui::tip("Remove this click");
    return goes;
  }

  // Each swatch opens a picker. A list's can also be taken out there.
  void colors() {
    const Dropper dropper{id_, Dropper::Sets::color, declared_.key};
    const bool is_held = bench_.selection.dropper() == dropper,
               is_list = declared_.type == ParameterType::colors;
    if (ui::flat_button(declared_.key + " dropper", ui::Icon::dropper, is_held))
      bench_.selection.toggle_dropper(dropper);
    Numbers levels = std::get<Numbers>(value_);
    ui::report(declared_.key, declared_.to_toml(value_));
    if (levels.empty()) {
      ImGui::SameLine();
      ui::text("pick from the picture", ui::color::faint, ui::Font::small);
    }
    for (size_t first = 0; first < levels.size(); first += 3) {
      if (ImGui::GetItemRectMax().x + px(52) < ImGui::GetContentRegionMaxAbs().x)
        ImGui::SameLine(0, px(3));
      const std::string name = fmt::format("{} {}", declared_.key, first / 3);
      ImVec4 color(levels[first] / 255, levels[first + 1] / 255, levels[first + 2] / 255, 1);
      if (ImGui::ColorButton(name.c_str(), color,
                             ImGuiColorEditFlags_NoTooltip | ImGuiColorEditFlags_NoDragDrop))
        ImGui::OpenPopup(name.c_str());
      ui::report_item(name);
      if (!ImGui::BeginPopup(name.c_str())) continue;
      ImGui::SetNextItemWidth(px(220));
      if (ImGui::ColorPicker3("##picker", &color.x,
                              ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoOptions |
                                  ImGuiColorEditFlags_DisplayRGB)) {
        for (size_t channel = 0; channel < 3; ++channel)
          levels[first + channel] = std::round(ImSaturate((&color.x)[channel]) * 255);
        set(levels);
      }
      if (is_list && ui::item("Remove this colour")) {
        levels.erase(levels.begin() + first, levels.begin() + first + 3);
        set(levels);
      }
      ImGui::EndPopup();
    }
  }

  Workbench& bench_;
  uint64_t id_;
  const Parameter& declared_;
  const Value& value_;
  std::string help_;
};

}  // namespace

void draw_parameter(Workbench& bench, const PassEntry& entry, size_t position) {
  Control(bench, entry, position).draw();
}

}  // namespace depthscope::viewer
