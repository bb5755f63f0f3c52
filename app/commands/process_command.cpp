#include <cstdio>

#include "app/commands/interruption.h"
#include "app/commands/live_input.h"
#include "app/commands/options.h"
#include "app/commands/progress.h"
#include "app/commands/ros2_node.h"
#include "core/error.h"
#include "engine/export.h"
#include "io/dds/address.h"

namespace depthscope {
namespace {

struct ProcessOptions {
  std::vector<std::string> sources;
  SourceOptions source_options;
  ChainOptions chain;
  FrameRange frames;
  ExportJob job;
};

void process(ProcessOptions options) {
  ExportJob& job = options.job;
  if (job.sink.force && job.sink.resume)
    throw UsageError("--force starts again and --resume carries on; give one of them");
  if (job.sink.world && job.sink.format != "ply" && !holds_one_frame(job.sink))
    throw UsageError("--world moves the points of a cloud; give --format ply, or -o FILE.ply");
  if (job.sink.faces && job.sink.format != "ply" && !holds_one_frame(job.sink))
    throw UsageError("--faces joins the points of a cloud; give --format ply, or -o FILE.ply");
  if (dds::is_ros2_address(job.sink.path.native()))
    return run_ros2_node(options.sources, options.source_options, options.chain, options.frames,
                         job);
  job.first = options.frames.first;
  if (are_live(options.sources)) {
    job.end = options.frames.end.value_or(job.end);
    process_live(live_cameras(options.sources, options.source_options), options.source_options,
                 options.chain, job);
    return;
  }
  const Rig rig = open_rig_and_warn(options.sources, options.source_options);
  job.end = options.frames.end_in(rig.first().info());
  job.preset = options.chain.load(rig.first().info());

  const Interruption interruption;
  std::stop_source stop;
  std::optional<Progress> progress(job.end);
  const auto on_progress = [&](int64_t frame) {
    progress->reached(frame);
    if (interruption.has_come()) stop.request_stop();
  };
  const auto on_warning = [&](const std::string& warning) {
    progress.emplace(job.end);  // wipes the line
    warn(warning);
  };
  const ExportResult result = export_frames(
      rig, job, {options.chain.backend_maker(), on_progress, on_warning, stop.get_token()});
  progress.reset();
  if (!result.was_stopped) return;
  fmt::print(stderr, "depthscope: {}: interrupted, keeping the {} frames written so far\n",
             job.sink.path.string(), result.written);
  interruption.pass_on();
}

}  // namespace

void add_process_command(Command& program) {
  const auto options = std::make_shared<ProcessOptions>();
  ExportJob& job = options->job;
  Command command = program.subcommand("process", "Run a preset over a source, with no window");
  command.repeated("source", "SOURCE",
                   "A folder, a file, a description, a live address or demo; several are a rig",
                   options->sources);
  command.require("source");
  command.option("-o,--output", "OUT",
                 "A folder, a .mcap recording, ros2: to publish, or - for MCAP on standard output",
                 [&job](const std::string& text) { job.sink.path = text; });
  command.require("--output");
  options->chain.add_to(command);
  add_source_options(command, options->source_options);
  options->frames.add_to(command);
  command.option("--planes", "A,B",
                 "Planes to write; default the preset's outputs, else color,depth",
                 [&job](const std::string& text) { job.planes = split_list(text, ','); });
  command.choice("--format", {"png", "npy", "ply"}, "Default png", job.sink.format);
  command.flag("--world", "Write PLY points in world coordinates, by each frame's pose",
               job.sink.world);
  command.flag("--faces", "Join PLY points into triangles, torn at jumps in depth", job.sink.faces);
  command.option(
      "--every", "N", "Write frames 0, N, 2N and so on; all are still processed",
      [&job](const std::string& text) { job.every = parse_integer(text, 1, INT64_MAX); });
  command.option("--alpha", "PLANE", "Write this mask as the alpha of colour", job.alpha);
  command.option("--out-depth-scale", "M", "Metres per unit of PNG depth; default the source's",
                 [&job](const std::string& text) { job.sink.depth_scale = parse_positive(text); });
  command.option(
      "--warmup", "N",
      "Start history N frames before --frames, not at frame 0: quicker, but approximate",
      [&job](const std::string& text) { job.warmup = parse_integer(text, 0, INT64_MAX); });
  add_skip_damaged_option(command, job.skips_damaged);
  command.flag("--force", "Replace files that are already there, or all of another job's",
               job.sink.force);
  command.flag("--resume", "Write only the files that an interrupted run left out",
               job.sink.resume);
  command.on_run([options] { process(*options); });
}

}  // namespace depthscope
