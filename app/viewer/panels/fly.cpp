#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/viewer/flight_export.h"
#include "app/viewer/flights.h"
#include "app/viewer/panels/panels.h"
#include "app/viewer/panels/ruler.h"

namespace depthscope::viewer {
namespace {

using ui::px;

float half_row() { return (ImGui::GetContentRegionAvail().x - px(6)) / 2; }

void task_button(Workbench& bench, const std::string& label, void (*task)(Workbench&), float width,
                 bool is_primary = false) {
  if (ui::button(label, is_primary, width)) bench.tasks.later([&bench, task] { task(bench); });
}

void keyframe_list(Workbench& bench) {
  for (const render::Flight::Key& key : bench.flying.keyed.keys) {
    const int64_t frame = key.frame;
    const ui::Scope scope(fmt::format("key {}", frame));
    if (ui::button(fmt::format("Frame {}", frame), false,
                   ImGui::GetContentRegionAvail().x - px(28)))
      bench.tasks.later([&bench, frame] { go_to_keyframe(bench, frame); });
    ui::tip("Go to this keyframe");
    ImGui::SameLine(0, px(2));
    if (ui::flat_button("Remove", ui::Icon::close))
      bench.tasks.later([&bench, frame] { remove_keyframe(bench, frame); });
    ui::tip("Remove");
  }
}

void keyframe_rows(Workbench& bench) {
  const float half = half_row();
  offer(bench, "Set keyframe", ui::button("Set keyframe", false, half));
  ImGui::SameLine();
  if (ui::button("Clear", false, half)) {
    bench.flying.keyed = {};
    bench.flying.preview.reset();
  }
  if (bench.flying.keyed.keys.empty())
    ui::paragraph("Go to a frame, move a 3D view, and set a keyframe. Then set another.");
}

void turntable_rows(Workbench& bench) {
  Flying& flying = bench.flying;
  ui::row("Turn", "Degrees to circle to the right; 360 is once around");
  if (const auto typed = ui::number_field("Turn", flying.turntable_degrees, "°")) {
    flying.preview.reset();
    if (*typed != 0 && std::abs(*typed) <= 3600) {
      flying.turntable_degrees = *typed;
    } else {
      bench.notices.tell("Turn must be from -3600 to 3600 degrees, and not 0", true);
    }
  }
  ui::paragraph("It circles all that is there, or, once you move the 3D view, that view's pivot.");
}

void flight_export_rows(Workbench& bench) {
  Flying& flying = bench.flying;
  ui::heading("Export");
  ui::row("Format");
  const std::vector<std::string> formats{"mp4", "png"};
  if (int format = flying.is_video ? 0 : 1; ui::segments(formats, format))
    flying.is_video = format == 0;
  const auto name_of = [](Size size) { return fmt::format("{}x{}", size.width, size.height); };
  ui::row("Size");
  if (ui::begin_dropdown("Size", name_of(flying.size), ImGui::GetContentRegionAvail().x)) {
    for (const Size size :
         {Size{640, 360}, {1280, 720}, {1920, 1080}, {3840, 2160}, {1080, 1080}, {1080, 1920}}) {
      if (!ui::item(name_of(size), size == flying.size)) continue;
      flying.size = size;
      flying.preview.reset();
    }
    ImGui::EndPopup();
  }
  const float half = half_row();
  task_button(bench, "Export the flight", export_flight, half, true);
  ui::tip("To the folder of the Export tab, in the background");
  ImGui::SameLine();
  task_button(bench, "Copy as command", copy_flight_command, half);
  ui::tip("The render command that makes the same pictures");
  task_button(bench, "Save path…", save_flight, half);
  ImGui::SameLine();
  task_button(bench, "Load path…", load_flight, half);
}

}  // namespace

void draw_fly(Workbench& bench) {
  if (bench.opened.stream()->is_live())
    return ui::paragraph("A flight needs a recording. Save this stream as MCAP, and open that.");
  Flying& flying = bench.flying;
  const ui::Scope scope("fly");
  ui::heading("A video from a moving viewpoint");
  const std::vector<std::string> kinds{"Keyframes", "Turntable"};
  if (int kind = flying.is_turntable ? 1 : 0; ui::segments(kinds, kind)) {
    flying.is_turntable = kind == 1;
    flying.preview.reset();
  }
  (flying.is_turntable ? turntable_rows : keyframe_rows)(bench);
  const char* help = "Hold the frame on show while the eye flies. Else the loop range plays";
  ui::row("Freeze time", help);
  if (ui::toggle("Freeze time", flying.is_frozen)) flying.preview.reset();
  ui::tip(help);
  task_button(bench, flying.preview ? "Stop the preview" : "Preview", toggle_flight_preview, -1);
  flight_export_rows(bench);
  if (flying.is_turntable || flying.keyed.keys.empty()) return;
  ui::heading("Keyframes");
  keyframe_list(bench);
}

void draw_keyframes(Workbench& bench, const Ruler& ruler) {
  if (bench.flying.is_turntable) return;
  std::vector<render::Flight::Key>& keys = bench.flying.keyed.keys;
  std::string frames;
  for (size_t i = 0; i < keys.size(); ++i) {
    const int64_t frame = keys[i].frame;
    frames += fmt::format("{}{}", i > 0 ? " " : "", frame);
    if (frame >= ruler.frames) continue;
    const ImVec2 centre(ruler.x_of(frame + 0.5), ruler.box.Min.y + px(23));
    const std::string name = fmt::format("Keyframe {}", i + 1);
    ImGui::SetCursorScreenPos(centre - ImVec2(px(6), px(4)));
    const bool is_clicked = ImGui::InvisibleButton(name.c_str(), {px(12), px(8)});
    ui::report_item(name);
    ui::tip("A keyframe. Click to go there, drag to move it, right-click to remove it");
    ImGui::GetWindowDrawList()->AddNgonFilled(
        centre, px(4.5F), ImGui::IsItemHovered() ? ui::color::text : ui::color::warning, 4);
    if (is_clicked) bench.tasks.later([&bench, frame] { go_to_keyframe(bench, frame); });
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right))
      bench.tasks.later([&bench, frame] { remove_keyframe(bench, frame); });
    if (!ImGui::IsItemActive() || !ImGui::IsMouseDragging(0, px(3))) continue;
    const int64_t earliest = i > 0 ? keys[i - 1].frame + 1 : 0;
    const int64_t end = std::min(ruler.frames, i + 1 < keys.size() ? keys[i + 1].frame : INT64_MAX);
    keys[i].frame = std::clamp(static_cast<int64_t>(ruler.under_mouse()), earliest, end - 1);
    bench.flying.preview.reset();
  }
  ui::report("keyframes", frames);
}

}  // namespace depthscope::viewer
