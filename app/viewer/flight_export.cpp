#include "app/viewer/flight_export.h"

#include <fmt/format.h>

#include "app/viewer/flights.h"
#include "app/viewer/saving.h"
#include "app/viewer/state/flight_file.h"
#include "app/viewer/state/recipes.h"
#include "app/viewer/state/render_process.h"
#include "app/viewer/ui/report.h"
#include "core/hash.h"
#include "io/support/lines.h"

namespace depthscope::viewer {
namespace {

using render::Flight;
using CommandWords = std::vector<std::string>;

CommandWords flight_words(const Workbench& bench, const Flown& flown, const Flight& flight) {
  // `render` frames a turntable on the whole span, where the window knows one frame.
  if (bench.flying.is_turntable && !flown.eye.is_moved)
    return {"--turntable", fmt::to_string(flight.turn_degrees), "--from",
            render::viewpoint_names[static_cast<size_t>(flown.eye.from)]};
  const std::string text = flight_toml(flight);
  const Path folder = state_folder() / "paths";
  const Path file = folder / fmt::format("{:016x}.toml", Hash().add_text(text).value());
  std::filesystem::create_directories(folder);
  write_whole_file(file, as_bytes(text), true);
  return {"--path", file};
}

CommandWords model_words(const fusion::Settings& settings, render::Paint paint) {
  CommandWords words{"--view",   "model",
                     "--voxel",  fmt::to_string(settings.voxel_m),
                     "--memory", fmt::to_string(settings.budget_mb)};
  if (paint != render::Paint::color) words.emplace_back("--paint=clay");
  if (const auto& [low, high] = settings.crop; settings.crop != fusion::Box{})
    words.push_back(
        fmt::format("--crop={},{},{},{},{},{}", low.x, low.y, low.z, high.x, high.y, high.z));
  return words;
}

CommandWords view_words(const Workbench& bench, const Flown& flown) {
  const Preferences& preferences = bench.preferences;
  const Look& look = bench.look;
  if (flown.pane.shows == Pane::Shows::model)
    return model_words(bench.modelling.settings(), preferences.paint);
  if (look.cloud_depth != "depth")
    fail("A flight draws the plane 'depth', not '{}'; choose it in the Display tab",
         look.cloud_depth);
  CommandWords words;
  const auto add = [&](const char* option, const std::string& value) {
    words.insert(words.end(), {option, value});
  };
  if (flown.stage.fixed_to() == render::FixedTo::world) words.emplace_back("--world");
  const bool is_blend = flown.pane.shows == Pane::Shows::blend;
  if ((is_blend || preferences.paint == render::Paint::color) && look.cloud_color != "color")
    add("--color-from", look.cloud_color);
  if (is_blend) {
    add("--view", "blend");
    if (const std::optional<Rgba> back = look.background)
      add("--background", fmt::format("{},{},{}", back->r, back->g, back->b));
    return words;
  }
  add("--view", flown.pane.shows == Pane::Shows::mesh ? "mesh" : "cloud");
  if (preferences.point_size != 1) add("--point-size", fmt::to_string(preferences.point_size));
  if (preferences.paint == render::Paint::clay) add("--paint", "clay");
  if (preferences.paint == render::Paint::depth) {
    add("--paint", "depth");
    add("--color-map", render::color_map_names[static_cast<size_t>(preferences.color_map)]);
    add("--range", fmt::format("{}:{}", look.range.low, look.range.high));
  }
  return words;
}

struct FlightExport {
  CommandWords words;
  Path result;  // a video, or a folder that is still to be made
  int64_t pictures = 0;
};

FlightExport plan_flight_export(Workbench& bench) {
  const Flown flown = require_flown(bench);
  if (bench.opened.placing().has_changes())
    fail("The cameras' new places are not saved; save or discard them in the Source tab");
  const Flight flight = chosen_flight(bench, flown);
  const Flying& flying = bench.flying;
  const Stream& stream = *bench.opened.stream();
  CommandWords words = command_start("render", stream.addresses(), stream.options(), bench.document,
                                     state_folder() / "presets");
  const auto add = [&](const CommandWords& more) {
    words.insert(words.end(), more.begin(), more.end());
  };
  add(view_words(bench, flown));
  add(flight_words(bench, flown, flight));
  const auto [first, end] = flight_span(bench, flight);
  add({"--frames", fmt::format("{}:{}", first, end)});
  if (is_flight_frozen(bench)) add({"--freeze", std::to_string(bench.opened.status().position)});
  if (bench.exports.skips_damaged) add({"--skip-damaged"});
  add({"--size", fmt::format("{}x{}", flying.size.width, flying.size.height)});
  const Path result = export_path(bench, "flight", flying.is_video ? ".mp4" : "");
  add({"-o", flying.is_video ? result : result / "frame.png"});
  for (size_t camera = 0; camera < stream.camera_count(); ++camera)
    if (!bench.selection.is_on(camera))
      bench.notices.tell("A flight draws every camera, also those that are switched off");
  return {std::move(words), result, end - first};
}

}  // namespace

void export_flight(Workbench& bench) {
  const CommandWords& renderer = bench.exports.renderer;
  if (renderer.empty()) fail("Only the depthscope program exports flights; use Copy as command");
  FlightExport plan = plan_flight_export(bench);
  plan.words.front() = renderer.front();
  plan.words.insert(plan.words.end(), renderer.begin() + 1, renderer.end());
  if (!bench.flying.is_video) std::filesystem::create_directory(plan.result);
  bench.tasks.start_job("Rendering", [&bench, plan](Job& self) {
    return [&bench, plan, warnings = run_render_process(plan.words, self)] {
      for (const std::string& warning : warnings) bench.notices.tell(warning);
      bench.notices.tell(fmt::format("Exported a flight of {} to {}",
                                     counted(plan.pictures, "frame"), plan.result.string()));
    };
  });
}

void copy_flight_command(Workbench& bench) {
  const FlightExport plan = plan_flight_export(bench);
  std::string command = shell_line(plan.words);
  if (!bench.flying.is_video)
    command = fmt::format("mkdir -p {} && {}", shell_word(plan.result), command);
  ImGui::SetClipboardText(command.c_str());
  bench.notices.tell("Copied: " + command);
}

}  // namespace depthscope::viewer
