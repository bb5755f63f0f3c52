#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/viewer/panels/panels.h"
#include "app/viewer/state/numbers.h"
#include "io/support/lines.h"

namespace depthscope::viewer {
namespace {

using ui::px;

// `buttons` draws its own; the words get the room that is left.
void banner(ImRect& area, const std::string& words, float buttons_width,
            const std::function<void()>& buttons) {
  constexpr float most_lines = 4;
  const float room = std::max(area.GetWidth() - px(24) - buttons_width, px(160));
  const std::string shown = ui::shortened(words, room * most_lines);
  const ImVec2 size = ui::wrapped_size(shown, room, ui::Font::regular);
  const ImRect strip(area.Min, {area.Max.x, area.Min.y + std::max(px(34), size.y + px(12))});
  area.Min.y = strip.Max.y;
  const ui::Region region("banner", strip,
                          {px(12), std::floor((strip.GetHeight() - ImGui::GetFrameHeight()) / 2)});
  ImGui::Dummy({size.x, ImGui::GetFrameHeight()});
  const ImVec2 corner = ImFloor({strip.Min.x + px(12), strip.GetCenter().y - size.y / 2});
  ui::draw_wrapped(shown, corner, room, ui::color::warning, ui::Font::regular);
  if (shown != words) ui::tip(words);
  ui::report("banner", words);
  const ui::Scope scope("banner");
  ImGui::SameLine(0, px(14));
  buttons();
}

void offer_recovery(Workbench& bench) {
  if (ui::button("Restore", true))
    bench.tasks.later([&bench] {
      bench.document.edit(load_preset(*bench.recovery.offer()));
      bench.recovery.keep(bench.document.toml());
      bench.recovery.discard_offer();
    });
  ImGui::SameLine();
  if (ui::button("Discard")) bench.recovery.discard_offer();
}

}  // namespace

void draw_banner(Workbench& bench, ImRect& area) {
  if (bench.recovery.offer())
    return banner(area, "Changes to a preset were left unsaved last time.", px(180),
                  [&] { offer_recovery(bench); });
  const Stream& stream = *bench.opened.stream();
  const auto source = stream.source(bench.selection.camera());
  if (!source || bench.opened.are_warnings_dismissed()) return;
  const auto dismiss = [&] {
    ui::from_right(px(24));
    if (ui::flat_button("Dismiss", ui::Icon::close)) bench.opened.dismiss_warnings();
  };
  const SourceInfo& info = source->info();
  if (info.unit.is_assumed && stream.camera_count() == 1)
    return banner(
        area,
        fmt::format("The depth unit is not stated, so it is taken as {}. Confirm or correct it:",
                    number_text(info.depth_scale * 1000, "mm")),
        px(440), [&] {
          offer_units(bench);
          dismiss();
        });
  std::vector<std::string> warnings = stream.warnings();
  if (bench.opened.placing().has_changes())
    std::erase_if(warnings, [](const std::string& one) { return contains(one, unplaced_words); });
  if (warnings.empty()) return;
  std::string words = warnings[0];
  if (words.starts_with(info.address + ": ")) words.erase(0, info.address.size() + 2);
  if (warnings.size() > 1)
    words += fmt::format(" (and {})", counted(warnings.size() - 1, "other warning"));
  banner(area, words, px(130), [&] {
    if (ui::button("Details")) {
      bench.preferences.tab = Tab::source;
      bench.preferences.shows_side = bench.requests.warnings = true;
    }
    dismiss();
  });
}

void draw_notices(Notices& notices, const ImRect& area) {
  if (const auto seconds = notices.expire(ImGui::GetTime())) ui::redraw_in(*seconds);
  if (notices.all().empty()) return;
  ImGui::SetNextWindowPos(area.Max - ImVec2(px(12), px(12)), 0, {1, 1});
  ImGui::Begin("notices", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize |
                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing);
  for (const Notice& notice : notices.all()) {
    ImGui::PushTextWrapPos(std::min(px(460), area.GetWidth() - px(80)));
    ui::paragraph(notice.text, notice.is_error ? ui::color::error : ui::color::text,
                  ui::Font::regular);
    ImGui::PopTextWrapPos();
    if (&notice != &notices.all().back()) ImGui::Separator();
  }
  if (std::ranges::any_of(notices.all(), &Notice::is_error)) ui::paragraph("Click to dismiss");
  if (ImGui::IsWindowHovered() && ImGui::IsMouseClicked(0)) notices.dismiss();
  ImGui::End();
}

}  // namespace depthscope::viewer
