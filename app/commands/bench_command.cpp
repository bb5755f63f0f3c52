#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "app/commands/options.h"
#include "core/parallel.h"
#include "engine/timing.h"

namespace depthscope {
namespace {

struct BenchOptions {
  std::string source = "demo";
  SourceOptions source_options;
  ChainOptions chain{.preset = "portrait"};
  FrameRange frames;
  std::optional<Size> size;
  int runs = 200;
  bool as_json = false;
};

void print_json(const Backend& backend, Size size, const ChainTiming& timing) {
  using Json = nlohmann::ordered_json;
  Json passes = Json::array();
  for (const PassTiming& pass : timing.passes)
    passes.push_back({{"type", pass.type}, {"name", pass.label}, {"median_ms", pass.median_ms}});
  const Json report{{"backend", backend.name()},
                    {"device", backend.device()},
                    {"threads", thread_count()},
                    {"width", size.width},
                    {"height", size.height},
                    {"chain_median_ms", timing.chain.median_ms},
                    {"chain_p99_ms", timing.chain.p99_ms},
                    {"passes", passes}};
  fmt::print("{}\n", report.dump(2, ' ', false, Json::error_handler_t::replace));
}

void print_text(const Backend& backend, Size size, const Preset& preset,
                const ChainTiming& timing) {
  fmt::print("{} at {}x{} on {}, {} threads\n\n", preset.origin, size.width, size.height,
             backend.device(), thread_count());
  for (const PassTiming& pass : timing.passes)
    fmt::print("{:<20}{:8.3f} ms\n", pass.label, pass.median_ms);
  fmt::print("\n{:<20}{:8.3f} ms, {:.0f} frames a second; 99 in 100 within {:.3f} ms\n",
             "whole chain, fused", timing.chain.median_ms, 1000 / timing.chain.median_ms,
             timing.chain.p99_ms);
}

void run_bench(const BenchOptions& options) {
  const auto source = open_and_warn(options.source, options.source_options);
  const Preset preset = options.chain.load(source->info());
  Engine engine(options.chain.backend_maker());
  const std::vector<Frame> frames = frames_to_time(
      *source, options.frames.first, options.frames.end_in(source->info()), options.size);
  const ChainTiming timing = time_chain(engine, preset, frames, options.runs);
  const Size size = frames.front().depth().camera.size;
  if (options.as_json) return print_json(engine.backend(), size, timing);
  print_text(engine.backend(), size, preset, timing);
}

}  // namespace

void add_bench_command(Command& program) {
  const auto options = std::make_shared<BenchOptions>();
  BenchOptions& o = *options;
  Command command = program.subcommand("bench", "Time a preset; by default, portrait");
  command.option("source", "SOURCE", "A recording; default demo", o.source);
  o.chain.add_to(command);
  add_source_options(command, o.source_options);
  o.frames.add_to(command);
  command.option("--size", "WxH", "Resample the source to this size first",
                 [&o](const std::string& text) { o.size = parse_size(text); });
  command.option("--runs", "N", "Frames to time; default 200", [&o](const std::string& text) {
    o.runs = static_cast<int>(parse_integer(text, 1, 1000000));
  });
  command.flag("--json", "Print JSON", o.as_json);
  command.on_run([options] { run_bench(*options); });
}

}  // namespace depthscope
