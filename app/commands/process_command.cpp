#include <algorithm>

#include "app/commands/options.h"
#include "app/commands/progress.h"
#include "core/error.h"
#include "core/text.h"
#include "engine/run_range.h"
#include "io/sink.h"

namespace depthscope {
namespace {

struct ProcessOptions {
  std::string source;
  SourceOptions source_options;
  ChainOptions chain;
  FrameRange frames;
  SinkOptions sink;
  std::vector<std::string> planes;
  std::string alpha;
  int64_t every = 1;
};

const Camera& camera_of(const Plan& plan, const std::string& name) {
  return plan.planes[plan.find(name)].camera;
}

void check_alpha(const Plan& plan, const std::vector<std::string>& planes,
                 const std::string& alpha) {
  const Kind kind = plan.planes[plan.find(alpha)].kind;
  if (kind != Kind::mask) fail("--alpha {}: it is a {} plane; name a mask", alpha, kind_name(kind));
  bool has_color = false;
  for (const std::string& name : planes) {
    if (plan.planes[plan.find(name)].kind != Kind::color) continue;
    has_color = true;
    if (camera_of(plan, name) != camera_of(plan, alpha))
      fail("--alpha {}: it and '{}' are seen from different cameras; add an align pass", alpha,
           name);
  }
  if (!has_color) fail("--alpha {}: no colour plane is written; add one to --planes", alpha);
}

void warn_about_cameras(const Plan& plan, const std::vector<std::string>& planes) {
  const auto other = std::ranges::find_if(planes, [&](const std::string& name) {
    return camera_of(plan, name) != camera_of(plan, planes.front());
  });
  if (other != planes.end())
    warn(
        fmt::format("'{}' and '{}' are seen from different cameras, so their pixels do not line "
                    "up; an align pass registers them",
                    planes.front(), *other));
}

void process(ProcessOptions options) {
  const auto source = open_and_warn(options.source, options.source_options);
  const SourceInfo& info = source->info();
  const int64_t end = options.frames.end_in(info);
  const Preset preset = options.chain.load(info);
  const std::vector<std::string> names = options.planes.empty()
                                             ? default_outputs(preset, info.shape)
                                             : without_repeats(options.planes);
  PlanRequest request{names};
  if (!options.alpha.empty()) request.wanted.push_back(options.alpha);

  Engine engine(options.chain.make_backend());
  engine.configure(preset, request);
  require_runnable(preset, engine.prepare(info.shape));
  warn_about_cameras(*engine.plan(), names);
  if (!options.alpha.empty()) check_alpha(*engine.plan(), names, options.alpha);

  options.sink.preset_toml = to_toml(preset);
  const std::unique_ptr<Sink> sink = open_sink(options.sink, *source);
  std::vector<OutputPlane> planes;
  for (const std::string& name : names) planes.push_back({name});
  const auto write = [&](const Frame& frame) {
    // Counted from frame 0, so that the parts of a split job add up to a whole run.
    if (frame.index % options.every != 0) return;
    for (OutputPlane& plane : planes) {
      plane.pixels = engine.read(plane.name);
      plane.camera = camera_of(*engine.plan(), plane.name);
    }
    const PlaneView alpha = options.alpha.empty() ? PlaneView{} : engine.read(options.alpha);
    sink->write({frame.index, frame.stamp_ns, frame.color_stamp_ns, planes, alpha});
  };
  {
    Progress progress(end);
    run_range(engine, source, options.frames.first, end, write,
              [&](int64_t index) { progress.reached(index); });
  }
  for (const std::string& warning : sink->close()) warn(warning);
}

}  // namespace

void add_process_command(Command& program) {
  const auto options = std::make_shared<ProcessOptions>();
  ProcessOptions& o = *options;
  Command command = program.subcommand("process", "Run a preset over a source, with no window");
  command.option("source", "SOURCE", "A folder, a file, a description or demo", o.source);
  command.require("source");
  command.option("-o,--output", "OUT", "Where to write",
                 [&o](const std::string& text) { o.sink.path = text; });
  command.require("--output");
  o.chain.add_to(command);
  add_source_options(command, o.source_options);
  o.frames.add_to(command);
  command.option("--planes", "A,B",
                 "Planes to write; default the preset's outputs, else color,depth",
                 [&o](const std::string& text) { o.planes = split_list(text, ','); });
  command.choice("--format", {"png", "npy"}, "Default png", o.sink.format);
  command.option("--every", "N", "Write frames 0, N, 2N and so on; all are still processed",
                 [&o](const std::string& text) { o.every = parse_integer(text, 1, INT64_MAX); });
  command.option("--alpha", "PLANE", "Write this mask as the alpha of colour", o.alpha);
  command.option("--out-depth-scale", "M", "Metres per unit of PNG depth; default the source's",
                 [&o](const std::string& text) { o.sink.depth_scale = parse_positive(text); });
  command.flag("--force", "Replace files that are already there", o.sink.force);
  command.on_run([options] { process(*options); });
}

}  // namespace depthscope
