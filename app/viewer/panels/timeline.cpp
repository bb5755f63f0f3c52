#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/viewer/panels/panels.h"
#include "app/viewer/panels/ruler.h"
#include "app/viewer/state/numbers.h"

namespace depthscope::viewer {
namespace {

using ui::Icon;
using ui::px;

constexpr float controls_height = 34, overview_height = 32;

double seconds_at(const Opened& opened, int64_t frame) {
  const Source& source = opened.stream()->rig().first();
  return (source.stamp_ns(frame) - source.stamp_ns(0)) * 1e-9;
}

void loop_handle(Workbench& bench, const Ruler& ruler, bool is_start) {
  const Transport range = bench.opened.status().transport;
  const float x = ruler.x_of(is_start ? range.first : range.end), top = ruler.box.Min.y - px(2);
  const char* name = is_start ? "Loop start" : "Loop end";
  ImGui::SetCursorScreenPos({is_start ? x - px(4) : x - px(10), top});
  ImGui::InvisibleButton(name, {px(14), px(11)});
  ui::report_item(name);
  offer(bench, name, false);
  const bool is_lit = ImGui::IsItemHovered() || ImGui::IsItemActive();
  if (is_lit) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  ImGui::GetWindowDrawList()->AddTriangleFilled(
      {x - (is_start ? 0 : px(9)), top + px(1)}, {x + (is_start ? px(9) : 0), top + px(1)},
      {x, top + px(11)}, is_lit ? ui::color::text : ui::color::dim);
  if (!ImGui::IsItemActive() || !ImGui::IsMouseDragging(0, 1)) return;
  const int64_t edge = std::llround(ruler.under_mouse());
  bench.opened.steer([&](Transport& transport) {
    if (is_start) transport.first = std::clamp<int64_t>(edge, 0, range.end - 1);
    if (!is_start) transport.end = std::clamp<int64_t>(edge, range.first + 1, ruler.frames);
  });
}

void scrub(Opened& opened, const Ruler& ruler) {
  const ImVec2 over_plot(0, px(overview_height));
  ImGui::SetCursorScreenPos(ruler.box.Min - over_plot);
  ImGui::InvisibleButton("Timeline", ruler.box.GetSize() + over_plot);
  ui::report_item("Timeline");
  const auto frame =
      static_cast<int64_t>(std::clamp<double>(ruler.under_mouse(), 0, ruler.frames - 1));
  bool& resumes = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetItemID());
  if (ImGui::IsItemActivated()) resumes = opened.status().transport.is_playing;
  if (ImGui::IsItemActive() || ImGui::IsItemDeactivated()) {
    const bool plays = resumes && !ImGui::IsItemActive();
    if (ImGui::IsItemActive()) opened.seek(frame);
    opened.steer([&](Transport& transport) { transport.is_playing = plays; });
  }
  if (!ImGui::IsItemHovered()) return;
  std::string words = fmt::format("Frame {} at {}", frame, clock_text(seconds_at(opened, frame)));
  const auto from = static_cast<int64_t>(ruler.frame_at(ImGui::GetMousePos().x - px(3)));
  const std::optional<int64_t> marked = opened.marks().first_from(std::min(from, frame));
  if (marked && *marked <= ruler.frame_at(ImGui::GetMousePos().x + px(3)))
    words += (marked == frame ? ": " : fmt::format("\nFrame {}: ", *marked)) +
             marks_text(opened.marks(), *marked);
  ui::tip(words);
}

void draw_track(Workbench& bench, const Ruler& ruler) {
  loop_handle(bench, ruler, true);
  loop_handle(bench, ruler, false);
  draw_keyframes(bench, ruler);
  scrub(bench.opened, ruler);
  const Transport& range = bench.opened.status().transport;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float y = ruler.box.Min.y + px(15);
  const auto stretch = [&](double from, double to, ImU32 color) {
    if (to > from)
      list.AddRectFilled({ruler.x_of(from), y - px(3)}, {ruler.x_of(to), y + px(3)}, color, px(2));
  };
  const double now = bench.opened.status().position + 0.5;
  stretch(0, ruler.frames, ui::color::card);
  stretch(range.first, range.end, ui::color::hovered);
  stretch(range.first, std::min<double>(now, range.end), ui::color::accent);
  list.AddCircleFilled({ruler.x_of(now), y}, px(7), ui::color::text);
  ui::report("loop range", fmt::format("{}:{}", range.first, range.end));
}

void draw_recorded(Workbench& bench, const ImRect& strip) {
  const int64_t frames = bench.opened.stream()->frames();
  ImGui::SameLine(0, px(2));
  action_button(bench, "Previous", Icon::previous);
  ImGui::SameLine(0, px(2));
  action_button(bench, "Next", Icon::next);
  ImGui::SameLine(0, px(10));
  const std::string last = std::to_string(frames - 1);
  const auto typed = ui::text_field("Frame", std::to_string(bench.opened.status().position),
                                    ui::text_width(last) + px(24));
  ui::tip("The frame, counted from 0. Type one to go there");
  if (const double frame = typed ? typed_number(*typed) : NAN; std::isfinite(frame)) {
    bench.opened.steer([](Transport& transport) { transport.is_playing = false; });
    bench.opened.seek(std::llround(std::clamp<double>(frame, 0, frames)));
  }
  ImGui::SameLine();
  ui::text("/ " + last, ui::color::dim);
  const ImVec2 start(ImGui::GetItemRectMax().x + px(18), ImGui::GetItemRectMin().y);

  const std::string length = " / " + clock_text(seconds_at(bench.opened, frames - 1));
  const float clock_width = 2 * ui::text_width(length);
  ui::from_right(clock_width + px(104));
  const ImVec2 end = ImGui::GetCursorScreenPos() + ImVec2(-px(16), ImGui::GetFrameHeight());
  ui::text(clock_text(seconds_at(bench.opened, bench.opened.status().position)));
  ImGui::SameLine(0, 0);
  ui::text(length, ui::color::dim);
  ui::from_right(px(100));
  action_button(bench, "Loop", Icon::loop, bench.opened.status().transport.loops);
  ImGui::SameLine(0, px(4));
  const float speed = bench.opened.status().transport.speed;
  if (ui::begin_dropdown("Speed", fmt::format("{}×", speed), px(72))) {
    for (const float each : speeds)
      if (ui::item(fmt::format("{}×", each), each == speed))
        bench.opened.steer([&](Transport& transport) { transport.speed = each; });
    ImGui::EndPopup();
  }
  ui::tip("Speed of playback", "- +");
  if (end.x <= start.x) return;
  const Ruler ruler{{start, end}, frames};
  draw_overview(bench, ruler, strip);
  draw_track(bench, ruler);
}

void draw_live(const LiveStatus& live, bool is_playing, const RecordingStatus& recording,
               bool is_lost) {
  using State = LiveStatus::State;
  const bool is_up = live.state == State::connected;
  const char* state =
      std::array{"Connecting", "Live", "Reconnecting", "Ended"}[static_cast<size_t>(live.state)];
  if (is_up && !is_playing) state = "Held";
  ImGui::SameLine(0, px(10));
  ui::text(state, is_up ? ui::color::good : ui::color::warning, ui::Font::bold);
  ui::report("live", state);
  const auto count = [](const char* what, int64_t number, ImU32 ink = ui::color::dim) {
    ImGui::SameLine(0, px(18));
    ui::text(fmt::format("{} {}", number, what), ink);
    ui::report(what, std::to_string(number));
  };
  count("received", live.received);
  count("dropped", live.dropped);
  if (live.reconnections > 0) count("reconnections", live.reconnections);
  if (recording.is_on) count("recorded", recording.written, ui::color::error);
  if (recording.lost > 0) count("lost", recording.lost, ui::color::error);
  if (recording.is_on) ui::redraw_in(0.5);
  std::string problem = recording.problem.empty() ? live.reason : recording.problem;
  if (problem.empty() && is_lost) problem = "tracking is lost";
  ImGui::SameLine(0, px(18));
  ui::text(ui::shortened(problem, ImGui::GetContentRegionAvail().x), ui::color::warning);
  ui::tip(problem);
}

}  // namespace

float timeline_height(const Stream& stream) {
  return px(controls_height + (stream.is_live() ? 0 : overview_height));
}

void draw_timeline(Workbench& bench, const ImRect& area) {
  const ui::Region region("timeline", area, {px(8), px(2)});
  const ImVec2 controls(area.Min.x + px(8), area.Max.y - px(controls_height - 7));
  ImGui::SetCursorScreenPos(controls);
  const bool is_playing = bench.opened.status().transport.is_playing;
  offer(bench, "Play",
        ui::flat_button("Play", is_playing ? Icon::pause : Icon::play, false, ui::color::text));
  ui::report("playing", is_playing ? "yes" : "no");
  const Stream& stream = *bench.opened.stream();
  if (!stream.is_live())
    return draw_recorded(bench,
                         {controls.x, area.Min.y + px(6), area.Max.x - px(10), controls.y - px(2)});
  draw_live(stream.live().status(bench.selection.camera()), is_playing, bench.recording.status(),
            bench.snapshot() != nullptr && bench.snapshot()->is_lost);
}

}  // namespace depthscope::viewer
