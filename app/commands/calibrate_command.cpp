#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "app/commands/live_input.h"
#include "app/commands/output_file.h"
#include "calibration/floor.h"
#include "calibration/stills.h"
#include "io/sinks/rig_description.h"
#include "io/support/lines.h"

namespace depthscope {
namespace {

struct CalibrateOptions {
  std::vector<std::string> sources;
  SourceOptions source_options;
  ChainOptions chain;
  FrameRange frames;
  std::string output;
  bool refines = false, levels = false, as_json = false, force = false;
};

void print_placements(const Rig& rig, std::span<const calibration::Placement> placements,
                      bool as_json) {
  using Json = nlohmann::ordered_json;
  Json list = Json::array();
  std::string text = fmt::format("{:<20}{:>10}{:>14}\n", "camera", "overlap", "residual");
  for (size_t camera = 0; camera < placements.size(); ++camera) {
    const auto& [pose, doubt, overlap, residual_m, is_refined] = placements[camera];
    const std::string& name = rig.cameras()[camera].name;
    list.push_back({{"name", name},
                    {"is_placed", pose.has_value()},
                    {"is_refined", pose && is_refined},
                    {"overlap", pose ? Json(overlap) : Json()},
                    {"residual_m", pose ? Json(residual_m) : Json()}});
    if (pose && is_refined && overlap > 0)
      text += fmt::format("{:<20}{:>9.0f}%{:>11.1f} mm\n", name, 100 * overlap, 1000 * residual_m);
    else
      text += fmt::format("{:<20}{:>10}\n", name,
                          !pose        ? "not placed"
                          : is_refined ? "none"
                                       : "unrefined");
  }
  if (as_json)
    text = Json{{"cameras", list}}.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
  fmt::print("{}", text);
  std::fflush(stdout);
}

Rig open_unplaced_rig(const CalibrateOptions& options) {
  if (are_live(options.sources))
    fail("{}: is live; record a second of it with `process -o rig.mcap`, and calibrate that",
         options.sources[0]);
  Rig rig = open_rig(options.sources, options.source_options);
  for (const std::string& warning : rig.warnings())
    if (!contains(warning, unplaced_words)) warn(warning);
  return rig;
}

void run_calibrate(const CalibrateOptions& options) {
  const Rig rig = open_unplaced_rig(options);
  if (rig.cameras().size() < 2 && !options.levels)
    fail("{}: has one camera; name two or more, or give --level", options.sources[0]);
  const Preset preset = options.chain.load(rig.first().info());
  const OutputFile file(options.output, options.force, Inputs(rig, preset));
  const std::vector<calibration::Sight> sights =
      calibration::sights_of(rig, preset, options.chain.backend_maker(), options.frames.first,
                             options.frames.end_in(rig.first().info()));
  // An align pass may have moved the depth to another lens.
  const auto place_of = [&](size_t camera) { return sights[camera].frame.depth().camera.to_rig; };
  std::vector<std::optional<Pose>> starts(sights.size());
  for (size_t camera = 0; options.refines && camera < sights.size(); ++camera)
    if (rig.cameras()[camera].pose) starts[camera] = place_of(0).inverse() * place_of(camera);
  const std::vector<calibration::Placement> placements = calibrate(sights, starts);
  print_placements(rig, placements, options.as_json);
  std::vector<std::string> refusals;
  for (size_t camera = 0; camera < placements.size(); ++camera)
    if (!placements[camera].pose)
      refusals.push_back(fmt::format("camera '{}' {}", rig.cameras()[camera].name,
                                     words_for(placements[camera].doubt)));
  if (!refusals.empty())
    fail(
        "{}; nothing is written. Try other --frames, put something with shape in view of both, or "
        "give a rough `pose` "
        "and --refine",
        fmt::join(refusals, ", and "));

  for (size_t camera = 0; camera < placements.size(); ++camera)
    if (!placements[camera].is_refined)
      warn(fmt::format("camera '{}' {}", rig.cameras()[camera].name, calibration::unrefined_words));

  const std::optional<Pose> first = options.levels ? levelling(sights, placements) : place_of(0);
  if (!first) fail("{}: shows no floor; leave out --level", options.sources[0]);
  std::vector<Pose> poses;
  poses.reserve(sights.size());
  for (size_t camera = 0; camera < sights.size(); ++camera)
    poses.push_back(*first * *placements[camera].pose * place_of(camera).inverse() *
                    rig.cameras()[camera].pose.value_or(Pose{}));
  if (!options.levels) poses[0] = rig.cameras()[0].pose.value_or(Pose{});
  file.write(rig_description(rig, options.source_options, file.path(), poses));
}

}  // namespace

void add_calibrate_command(Command& program) {
  const auto options = std::make_shared<CalibrateOptions>();
  Command command =
      program.subcommand("calibrate", "Find where a rig's cameras stand, with no markers");
  command.repeated("source", "SOURCE", "A description of several cameras, or a source for each",
                   options->sources);
  command.require("source");
  command.option("-o,--output", "RIG.toml", "The description to write", options->output);
  command.require("--output");
  command.flag("--refine", "Take the poses that the cameras have as rough ones", options->refines);
  command.flag("--level", "Make the floor level, at y = 0", options->levels);
  command.flag("--json", "Print JSON", options->as_json);
  options->frames.add_to(command);
  options->chain.add_to(command);
  add_source_options(command, options->source_options);
  command.flag("--force", "Replace a file that is already there", options->force);
  command.on_run([options] { run_calibrate(*options); });
}

}  // namespace depthscope
