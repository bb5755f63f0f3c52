#include "app/commands/options.h"
#include "app/commands/output_file.h"
#include "app/commands/progress.h"
#include "engine/exact_playhead.h"
#include "io/poses/pose_text.h"
#include "io/support/lines.h"

namespace depthscope {
namespace {

struct TrackOptions {
  std::string source, output;
  SourceOptions source_options;
  ChainOptions chain;
  FrameRange frames;
  bool force = false, skips_damaged = false;
};

// The tracker sees what the preset has left, so that a mask can hide what moves.
Frame filtered_frame(const CameraResult& result) {
  Frame frame{result.index};
  for (const auto& [name, kind] : {std::pair{"depth", Kind::depth}, {"color", Kind::color}}) {
    const DeliveredPlane plane = result.plane(name);
    if (!plane) continue;
    const PlaneView pixels = plane.pixels.view();
    if (pixels.kind != kind)
      fail("the preset leaves a {} in '{}'; give that pass another `out`", kind_name(pixels.kind),
           name);
    frame.set(name, {raw_view_of(pixels), plane.camera}, plane.stamp_ns);
  }
  return frame;
}

// "3, 7 to 9"
std::string ranges_text(const std::vector<int64_t>& frames) {
  constexpr size_t most_ranges = 8;
  std::string text;
  for (size_t first = 0, last = 0, count = 0; first < frames.size(); first = ++last) {
    if (count++ == most_ranges) return text + " and more";
    while (last + 1 < frames.size() && frames[last + 1] == frames[last] + 1) ++last;
    text += fmt::format("{}{}", first > 0 ? ", " : "", frames[first]);
    if (last > first) text += fmt::format(" to {}", frames[last]);
  }
  return text;
}

void run_track(TrackOptions options) {
  std::string& poses = options.source_options.poses;
  if (!poses.empty() && poses != "track" && poses != "none")
    throw UsageError("track estimates the poses; leave out --poses");
  poses = "none";
  const auto source = open_and_warn(options.source, options.source_options);
  const SourceInfo& info = source->info();
  const int64_t first = options.frames.first, end = options.frames.end_in(info);
  const Preset preset = options.chain.load(info);
  std::optional<OutputFile> file;
  if (options.output != "-")
    file.emplace(options.output, options.force, Inputs(Rig(source), preset));
  Engine engine(options.chain.backend_maker());
  engine.configure(preset, {default_outputs({}, info.shape)});

  const int64_t start_ns = info.is_numbered ? source->stamp_ns(0) : 0;
  std::string text = "# seconds tx ty tz qx qy qz qw\n";
  std::vector<int64_t> lost;
  Odometer odometer;
  std::optional<Camera> camera;
  const auto track = [&](const CameraResult& result) {
    const Frame frame = filtered_frame(result);
    const bool restarts = camera && !is_same_view(*camera, frame.depth().camera);
    camera = frame.depth().camera;
    if (restarts) odometer.state.tracker.forget_view();
    const Motion motion = odometer.advance(frame, true);
    const Pose& to_rig = frame.depth().camera.to_rig;
    if (motion.is_lost()) lost.push_back(frame.index);
    StampedPose row =
        stamped(to_rig.inverse() * motion.rig_to_world * to_rig, frame.stamp_ns() - start_ns);
    if (motion.is_lost()) row.translation.fill(NAN), row.rotation.fill(NAN);
    text += format_trajectory_line(row);
  };
  {
    Progress progress(end);
    run_range(
        engine, source, first, end, track, [&](int64_t index) { progress.reached(index); },
        on_damage(options.skips_damaged));
  }
  file ? file->write(text) : fmt::print("{}", text);
  if (!lost.empty())
    warn(fmt::format(
        "{}: tracking is lost for {} ({}), as at a blank wall, a covered lens or a jump; they have "
        "no pose, and the path goes on from the last one known",
        info.address, counted(lost.size(), "frame"), ranges_text(lost)));
}

}  // namespace

void add_track_command(Command& program) {
  const auto options = std::make_shared<TrackOptions>();
  Command command = program.subcommand("track", "Estimate the camera's path, as a TUM trajectory");
  command.option("source", "SOURCE", "A folder, a file, a description or demo", options->source);
  command.require("source");
  command.option("-o,--output", "FILE", "The trajectory to write; - prints it", options->output);
  command.require("--output");
  options->frames.add_to(command);
  options->chain.add_to(command);
  add_source_options(command, options->source_options);
  add_skip_damaged_option(command, options->skips_damaged);
  command.flag("--force", "Replace a file that is already there", options->force);
  command.on_run([options] { run_track(*options); });
}

}  // namespace depthscope
