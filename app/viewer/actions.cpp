#include "app/viewer/actions.h"

#include <algorithm>

#include "app/viewer/flight_export.h"
#include "app/viewer/flights.h"
#include "app/viewer/opening.h"
#include "app/viewer/saving.h"

namespace depthscope::viewer {
namespace {

using render::Comparison;
using render::Viewpoint;

void toggle_playing(Workbench& bench) {
  bench.opened.steer([](Transport& transport) { transport.is_playing = !transport.is_playing; });
}

template <int Frames>
void step(Workbench& bench) {
  bench.opened.steer([](Transport& transport) { transport.is_playing = false; });
  bench.opened.seek(bench.opened.status().position + Frames);
}

template <bool Onwards>
void go_to_suspect(Workbench& bench) {
  Opened& opened = bench.opened;
  if (opened.stream()->is_live()) return bench.notices.tell("Only recordings are checked");
  const int64_t now = opened.status().position;
  const auto frame = Onwards ? opened.marks().run_after(now) : opened.marks().run_before(now);
  if (!frame)
    return bench.notices.tell(fmt::format("No other suspect {} this frame{}",
                                          Onwards ? "after" : "before",
                                          opened.overview().progress < 1 ? " so far" : ""));
  opened.steer([](Transport& transport) { transport.is_playing = false; });
  opened.seek(*frame);
}

template <int Notches>
void change_speed(Workbench& bench) {
  bench.opened.steer([](Transport& transport) {
    const ptrdiff_t now = std::ranges::lower_bound(speeds, transport.speed) - speeds.begin();
    transport.speed = speeds[std::clamp<ptrdiff_t>(now + Notches, 0, speeds.size() - 1)];
  });
}

void start_loop_here(Workbench& bench) {
  bench.opened.steer([&](Transport& transport) {
    transport.first = bench.opened.status().position;
    if (transport.end <= transport.first) transport.end = bench.opened.stream()->frames();
  });
}

void end_loop_here(Workbench& bench) {
  if (bench.opened.stream()->is_live()) return;
  bench.opened.steer([&](Transport& transport) {
    transport.end = bench.opened.status().position + 1;
    if (transport.end <= transport.first) transport.first = 0;
  });
}

void clear_loop(Workbench& bench) {
  bench.opened.steer([&](Transport& transport) {
    transport.first = 0;
    transport.end = bench.opened.stream()->frames();
  });
}

template <int Count>
void set_views(Workbench& bench) {
  bench.panes.set_count(Count);
}

template <Comparison How>
void compare(Workbench& bench) {
  Pane& pane = bench.preferences.panes[bench.panes.active()];
  if (pane.shows == Pane::Shows::model || (How == Comparison::difference && pane.is_3d())) return;
  pane.comparison = pane.comparison == How ? std::nullopt : std::optional(How);
}

template <Viewpoint From>
void look_from(Workbench& bench) {
  const bool is_3d = bench.preferences.panes[bench.panes.active()].is_3d();
  for (size_t i = 0; i < bench.look.eyes.size(); ++i)
    if (!is_3d || i == bench.panes.active()) bench.look.eyes[i] = {From};
}

void fit(Workbench& bench) {
  bench.look.zoom = {};
  for (Look::Eye& eye : bench.look.eyes) eye = {eye.from};
}

void toggle_world(Workbench& bench) {
  if (!bench.look.has_poses)
    return bench.notices.tell(
        "This source has no poses; choose them under More corrections, in the Source tab");
  bench.preferences.stays_in_world = !bench.preferences.stays_in_world;
}

void next_color_map(Workbench& bench) {
  render::ColorMap& map = bench.preferences.color_map;
  map = static_cast<render::ColorMap>((static_cast<size_t>(map) + 1) %
                                      render::color_map_names.size());
}

template <Tool Which>
void take_tool(Workbench& bench) {
  bench.selection.take_tool(Which);
}

void back_out(Workbench& bench) {
  if (bench.selection.dropper()) return bench.selection.put_down_dropper();
  if (!bench.notices.all().empty()) return bench.notices.dismiss();
  bench.opened.placing().take(Placing::Hand::none);
  bench.selection.clear_tools();
}

template <int Notches>
void scale_text(Workbench& bench) {
  float& scale = bench.preferences.text_scale;
  scale = std::clamp(scale + 0.125F * Notches, text_scales.low, text_scales.high);
}

void ask_for_source(Workbench& bench) {
  const auto& recent = bench.preferences.recent;
  bench.requests.file = {"Open a recording", FileRequest::Mode::source,
                         recent.empty() ? "." : folder_of(recent[0].addresses[0]),
                         [&bench](const std::string& address) { open_stream(bench, {address}); }};
}

void ask_for_preset(Workbench& bench) {
  const Document::Origin& origin = bench.document.origin();
  bench.requests.file = {"Load a preset", FileRequest::Mode::file,
                         origin.is_file ? folder_of(origin.name) : ".",
                         [&bench](const std::string& file) { bench.load_preset(file); }};
}

std::vector<Action> make_actions() {
  using W = Workbench;
  constexpr auto repeats = Action::Firing::repeats;
  // clang-format off
  return {
      {"Play", "Play", {"Space"}, "Play or pause", toggle_playing},
      {"Play", "Previous", {"Left"}, "One frame back", step<-1>, repeats},
      {"Play", "Next", {"Right"}, "One frame on", step<1>, repeats},
      {"Play", "Ten back", {"Shift+Left"}, "Ten frames back", step<-10>, repeats},
      {"Play", "Ten on", {"Shift+Right"}, "Ten frames on", step<10>, repeats},
      {"Play", "First", {"Home"}, "First frame", [](W& b) { b.opened.seek(0); }},
      {"Play", "Last", {"End"}, "Last frame", [](W& b) { b.opened.seek(INT64_MAX); }},
      {"Play", "Next suspect", {"J"}, "Next suspect frame", go_to_suspect<true>, repeats},
      {"Play", "Previous suspect", {"Shift+J"}, "Previous suspect frame", go_to_suspect<false>, repeats},
      {"Play", "Slower", {"-"}, "Slower", change_speed<-1>},
      {"Play", "Faster", {"+", "="}, "Faster", change_speed<1>},
      {"Play", "Loop", {"L"}, "Loop",
       [](W& b) { b.opened.steer([](Transport& t) { t.loops = !t.loops; }); }},
      {"Play", "Loop start", {"["}, "Start the loop range here", start_loop_here},
      {"Play", "Loop end", {"]"}, "End the loop range here", end_loop_here},
      {"Play", "Loop all", {"\\"}, "Clear the loop range", clear_loop},

      {"Compare and measure", "Raw", {"R"}, "Hold to see the raw frame",
       [](W& b) { b.look.shows_raw = true; }, Action::Firing::held},
      {"Compare and measure", "Split", {"S"}, "Split: before and after", compare<Comparison::split>},
      {"Compare and measure", "Difference", {"D"}, "Difference: after less before",
       compare<Comparison::difference>},
      {"Compare and measure", "Move", {"V"}, "Pan, orbit and zoom", take_tool<Tool::move>},
      {"Compare and measure", "Probe", {"P"}, "Probe a pixel over time", take_tool<Tool::probe>},
      {"Compare and measure", "Line", {"M"}, "Distance and profile of a line", take_tool<Tool::line>},
      {"Compare and measure", "Box", {"B"}, "Fill, flatness and noise in a box", take_tool<Tool::box>},
      {"Compare and measure", "Clear", {"Esc"}, "Cancel, or clear the figures", back_out},

      {"Look", "One view", {"1"}, "One view: the last pointed at", set_views<1>},
      {"Look", "Two views", {"2"}, "Two views", set_views<2>},
      {"Look", "Three views", {"3"}, "Three views", set_views<3>},
      {"Look", "Four views", {"4"}, "Four views", set_views<4>},
      {"Look", "Fit", {"F"}, "Fit everything in view", fit},
      {"Look", "Opening", {"0"}, "3D from beside the camera", look_from<Viewpoint::opening>},
      {"Look", "Front", {"7"}, "3D from the front", look_from<Viewpoint::front>},
      {"Look", "Top", {"8"}, "3D from the top", look_from<Viewpoint::top>},
      {"Look", "Side", {"9"}, "3D from the side", look_from<Viewpoint::side>},
      {"Look", "World", {"W"}, "3D fixed to the world, or riding", toggle_world},
      {"Look", "Colour map", {"C"}, "Next colour map", next_color_map},
      {"Look", "Auto", {"N"}, "Fit the colour range to this frame",
       [](W& b) { b.look.survey_again(); }},
      {"Look", "Grid", {"G"}, "Floor grid", [](W& b) { b.preferences.shows_grid ^= true; }},
      {"Look", "Panel", {"H"}, "Hide or show the side panel",
       [](W& b) { b.preferences.shows_side ^= true; }},

      {"Window", "Larger", {"Ctrl+=", "Ctrl++"}, "Larger text", scale_text<1>},
      {"Window", "Smaller", {"Ctrl+-"}, "Smaller text", scale_text<-1>},
      {"Window", "?", {"?"}, "List the keys", [](W& b) { b.requests.help ^= true; }},
      {"Window", "Quit", {"Ctrl+Q"}, "Quit", [](W& b) { b.requests.quit = true; }},

      {"Tune", "Select", {"X"}, "Click things to keep or drop", take_tool<Tool::select>},
      {"Tune", "Undo", {"Ctrl+Z"}, "Undo", [](W& b) { b.document.undo(); }, repeats},
      {"Tune", "Redo", {"Ctrl+Shift+Z", "Ctrl+Y"}, "Redo", [](W& b) { b.document.redo(); }, repeats},
      {"Tune", "Load…", {"Ctrl+L"}, "Load a preset", ask_for_preset},
      {"Tune", "Save", {"Ctrl+S"}, "Save the preset", [](W& b) { save_preset(b, false); }},
      {"Tune", "Save as…", {"Ctrl+Shift+S"}, "Save it as another file",
       [](W& b) { save_preset(b, true); }},

      {"Open and export", "Open…", {"Ctrl+O"}, "Open a recording or a stream", ask_for_source},
      {"Open and export", "This frame", {"Ctrl+E"}, "Export this frame's planes", export_frame},
      {"Open and export", "This cloud", {"Ctrl+Shift+E"}, "Export this cloud as PLY", export_cloud},
      {"Open and export", "Screenshot", {"Ctrl+P"}, "Save a screenshot",
       [](W& b) { b.requests.screenshot = true; }},
      {"Open and export", "Copy as command", {"Ctrl+C"}, "Copy as a command",
       [](W& b) { (b.flying.preview ? copy_flight_command : copy_as_command)(b); }},
      {"Open and export", "Set keyframe", {"K"}, "Set a flight's keyframe", set_keyframe},
      {"Open and export", "Record", {"Ctrl+R"}, "Save the data as MCAP", toggle_recording},
  };
  // clang-format on
}

const Action& find_action(std::string_view name) {
  return *std::ranges::find_if(all_actions(),
                               [&](const Action& each) { return each.name == name; });
}

void perform(Workbench& bench, const Action& action) {
  bench.tasks.later([&bench, &action] { action.run(bench); });
}

}  // namespace

std::span<const Action> all_actions() {
  static const std::vector<Action> actions = make_actions();
  return actions;
}

void obey_keys(Workbench& bench, const Gestures& gestures, bool is_keyboard_taken) {
  for (const Action& action : all_actions()) {
    if (is_keyboard_taken && &action != &find_action("Quit")) continue;
    const auto is_bound = [&](const std::string& chord) {
      return std::ranges::count(action.chords, chord) > 0;
    };
    if (action.firing == Action::Firing::held) {
      for (const auto& [key, chord] : gestures.held)
        if (is_bound(chord)) action.run(bench);
      continue;
    }
    for (const Gestures::Stroke& stroke : gestures.strokes)
      if (is_bound(stroke.chord) && (!stroke.is_repeat || action.firing == Action::Firing::repeats))
        perform(bench, action);
  }
}

void offer(Workbench& bench, std::string_view name, bool is_clicked) {
  const Action& action = find_action(name);
  ui::tip(action.help, action.chords[0]);
  if (is_clicked) perform(bench, action);
}

void action_button(Workbench& bench, const std::string& name, ui::Icon icon, bool is_on) {
  offer(bench, name, ui::flat_button(name, icon, is_on));
}

void action_item(Workbench& bench, const std::string& name) {
  const Action& action = find_action(name);
  if (ui::item(name, false, action.chords[0])) perform(bench, action);
}

}  // namespace depthscope::viewer
