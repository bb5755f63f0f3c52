#include <cstdio>

#include "app/commands/live_input.h"
#include "app/commands/model_options.h"
#include "app/commands/output_file.h"
#include "app/commands/progress.h"
#include "fusion/fuse.h"
#include "io/support/lines.h"

namespace depthscope {
namespace {

struct FuseOptions {
  std::vector<std::string> sources;
  SourceOptions source_options;
  ChainOptions chain;
  FrameRange frames;
  fusion::Settings settings;
  fusion::MeshOptions mesh;
  std::string output;
  bool force = false, skips_damaged = false;
};

void write_mesh(fusion::Model& model, const OutputFile& file, const fusion::MeshOptions& options) {
  for (const std::string& warning : model.warnings()) warn(warning);
  const fusion::MeshFile mesh = encode_mesh(model, file.path(), options);
  file.write(mesh.bytes);
  fmt::print(stderr, "depthscope: {}: {} from {}, in {} MB of voxels\n", file.path().string(),
             counted(mesh.triangles, "triangle"), counted(model.moments(), "frame"),
             divide_up(model.bytes(), size_t{1} << 20));
}

void fuse_live(const FuseOptions& options) {
  const std::vector<std::string> cameras = live_cameras(options.sources, options.source_options);
  Engine engine(options.chain.backend_maker(), cameras.size());
  LiveInput input(cameras, options.source_options, on_damage(options.skips_damaged));
  const Rig rig = input.rig();
  const Preset preset = options.chain.load(rig.first().info());
  const OutputFile file(options.output, options.force, Inputs(rig, preset));
  fusion::configure_for_model(engine, preset, rig);
  fusion::Model model = fusion::model_for(engine, options.settings, rig, warn);
  const int64_t end = options.frames.end.value_or(INT64_MAX);
  bool has_ended = false;
  for (int64_t taken = 0; taken < end; ++taken) {
    const std::optional<Moment> moment = input.next();
    has_ended = !moment;
    if (has_ended) break;
    input.report_warnings();
    engine.push(*moment);
    if (taken >= options.frames.first && !add_moment(model, engine)) break;
  }
  input.report_losses();
  write_mesh(model, file, options.mesh);
  if (has_ended) input.check_ending();
}

void fuse_recording(const FuseOptions& options) {
  const Rig rig = open_rig_and_warn(options.sources, options.source_options);
  const SourceInfo& source = rig.first().info();
  const fusion::FuseJob job{options.chain.load(source), options.settings, options.frames.first,
                            options.frames.end_in(source), on_damage(options.skips_damaged)};
  const OutputFile file(options.output, options.force, Inputs(rig, job.preset));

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
  std::optional<fusion::Model> model = fuse_frames(
      rig, job, {options.chain.backend_maker(), on_progress, on_warning, stop.get_token()});
  progress.reset();
  if (model) return write_mesh(*model, file, options.mesh);
  fmt::print(stderr, "depthscope: {}: interrupted, so it is not written\n", options.output);
  interruption.pass_on();
}

}  // namespace

void add_fuse_command(Command& program) {
  const auto options = std::make_shared<FuseOptions>();
  Command command =
      program.subcommand("fuse", "Fuse all that the cameras saw into one coloured mesh");
  command.repeated("source", "SOURCE",
                   "A folder, a file, a description, a live address or demo; several are a rig",
                   options->sources);
  command.require("source");
  command.option("-o,--output", "MESH", "A .ply or .glb file", [options](const std::string& text) {
    if (!fusion::is_mesh_file(text)) throw UsageError("name a file that ends in .ply or .glb");
    options->output = text;
  });
  command.require("--output");
  add_model_options(command, options->settings);
  command.option("--simplify", "SHARE", "Keep about this share of the triangles, such as 0.1",
                 [options](const std::string& text) {
                   options->mesh.share = parse_positive(text);
                   if (options->mesh.share > 1)
                     throw UsageError("give the share to keep, up to 1, such as 0.1 for a tenth");
                 });
  command.option("--sightings", "N",
                 "Keep what was seen this often; default 3, or fewer under 20 frames",
                 [options](const std::string& text) {
                   options->mesh.least_sightings = static_cast<int>(parse_integer(text, 1, 255));
                 });
  options->chain.add_to(command);
  add_source_options(command, options->source_options);
  options->frames.add_to(command);
  add_skip_damaged_option(command, options->skips_damaged);
  command.flag("--force", "Replace a file that is already there", options->force);
  command.on_run(
      [options] { are_live(options->sources) ? fuse_live(*options) : fuse_recording(*options); });
}

}  // namespace depthscope
