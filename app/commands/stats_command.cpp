#include <nlohmann/json.hpp>

#include "app/commands/options.h"
#include "app/commands/output_file.h"
#include "app/commands/progress.h"
#include "engine/exact_playhead.h"
#include "engine/measure.h"

namespace depthscope {
namespace {

using Json = nlohmann::ordered_json;
using Figure = std::optional<double>;

struct StatsOptions {
  std::string source;
  SourceOptions source_options;
  ChainOptions chain;
  FrameRange frames;
  std::optional<Rect> region;
  bool as_json = false, force = false, skips_damaged = false;
  std::string csv;
};

struct Mean {
  double total = 0, weight = 0;

  void add(Figure value, double its_weight = 1) {
    if (!value) return;
    total += *value * its_weight;
    weight += its_weight;
  }
  [[nodiscard]] Figure value() const { return weight > 0 ? Figure(total / weight) : std::nullopt; }
};

// The figures of the raw or of the filtered depth.
struct Column {
  std::string name, plane;
  Rect region;
  Mean fill_rate, depth_m, plane_rms_m;
  TemporalNoise noise;

  // Gives this frame's cells of the CSV.
  std::string add(const CameraResult& frame) {
    const DeliveredPlane depth = frame.plane(plane);
    const RegionFigures figures = measure_region(depth.pixels, depth.camera, region);
    const Figure rms_m = figures.fit ? Figure(figures.fit->rms_m) : std::nullopt;
    fill_rate.add(figures.fill_rate());
    depth_m.add(figures.mean_depth_m, figures.readings);
    plane_rms_m.add(rms_m);
    std::string cells;
    for (const Figure cell : {Figure(figures.fill_rate()), figures.mean_depth_m, rms_m,
                              noise.add(depth.pixels, depth.camera, region, frame.motion)})
      cells += cell ? fmt::format(",{:.7g}", *cell) : ",";
    return cells;
  }

  [[nodiscard]] std::string csv_heads() const {
    return fmt::format(",{0}_fill_rate,{0}_mean_depth_m,{0}_plane_rms_m,{0}_change_rms_m", name);
  }

  // In the order of `rows`.
  [[nodiscard]] std::array<Figure, 5> summary() const {
    const auto spread = noise.figures();
    return {fill_rate.value(), depth_m.value(), plane_rms_m.value(),
            spread ? Figure(spread->rms_m) : std::nullopt,
            spread ? Figure(spread->median_m) : std::nullopt};
  }
};

struct Row {
  const char *key, *label, *unit;
  double scale;
  int decimals;
};

constexpr std::array<Row, 5> rows{{{"fill_rate", "fill rate", "%", 100, 2},
                                   {"mean_depth_m", "mean depth", "m", 1, 3},
                                   {"plane_rms_m", "plane-fit RMS", "mm", 1000, 2},
                                   {"temporal_noise_m", "temporal noise", "mm", 1000, 2},
                                   {"temporal_noise_median_m", "  median pixel", "mm", 1000, 2}}};

// The frames asked for.
struct MeasuredFrames {
  int64_t first = 0, end = 0;
  std::vector<int64_t> skipped;
};

void print_stats_json(const std::vector<Column>& columns, const MeasuredFrames& frames) {
  Json json{{"first_frame", frames.first},
            {"frames", frames.end - frames.first - std::ssize(frames.skipped)},
            {"skipped_frames", frames.skipped},
            {"raw", nullptr},
            {"filtered", nullptr}};
  json["noise_frame"] = columns[0].noise.has_followed() ? "world" : "camera";
  for (const Column& column : columns) {
    const auto& [x, y, size] = column.region;
    Json& own = json[column.name];
    own["roi"] = {{"x", x}, {"y", y}, {"width", size.width}, {"height", size.height}};
    const auto figures = column.summary();
    for (size_t i = 0; i < rows.size(); ++i)
      own[rows[i].key] = figures[i] ? Json(*figures[i]) : Json();
  }
  fmt::print("{}\n", json.dump(2));
}

void print_stats_text(const std::vector<Column>& columns, const MeasuredFrames& frames) {
  const auto& [x, y, size] = columns[0].region;
  std::string text = fmt::format(
      "{}x{} pixels at {},{} in frames {} to {}{}\n\n{:<20}", size.width, size.height, x, y,
      frames.first, frames.end - 1,
      frames.skipped.empty() ? "" : fmt::format(", without {} damaged", frames.skipped.size()), "");
  std::vector<std::array<Figure, 5>> summaries;
  for (const Column& column : columns) {
    text += fmt::format("{:>10}", column.name);
    summaries.push_back(column.summary());
  }
  for (size_t i = 0; i < rows.size(); ++i) {
    text += fmt::format("\n{:<16}{:<4}", rows[i].label, rows[i].unit);
    for (const auto& figures : summaries)
      text += figures[i] ? fmt::format("{:>10.{}f}", *figures[i] * rows[i].scale, rows[i].decimals)
                         : fmt::format("{:>10}", "-");
  }
  if (columns[0].noise.has_followed())
    text += "\n\nThe camera moves, so noise is measured in the world's frame.";
  fmt::print("{}\n", text);
}

Rect parse_region(const std::string& text) {
  const std::vector<std::string> parts = split_list(text, ',');
  if (parts.size() != 4) throw UsageError("give X,Y,W,H in depth pixels, such as 280,200,80,80");
  const auto part = [&](int i, int least) {
    return static_cast<int>(parse_integer(parts[i], least, max_image_side));
  };
  return {part(0, 0), part(1, 0), {part(2, 1), part(3, 1)}};
}

Rect region_in(const SourceInfo& source, const std::optional<Rect>& asked) {
  const Rect whole{0, 0, source.shape.depth().size}, region = asked.value_or(whole);
  if (overlap(region, whole) != region)
    fail("{}: its depth is {}x{}, which --roi reaches past; give X,Y,W,H inside it", source.address,
         whole.size.width, whole.size.height);
  return region;
}

// Where the raw rectangle is after passes that resize or align.
Rect filtered_region(const CameraResult& result, const Rect& raw_region) {
  const DeliveredPlane raw = result.plane("raw_depth"), filtered = result.plane("depth");
  if (filtered.pixels.kind != Kind::depth)
    fail("the preset leaves a {} in 'depth'; give that pass another `out`",
         kind_name(filtered.pixels.kind));
  const Figure depth_m = measure_region(raw.pixels, raw.camera, raw_region).mean_depth_m;
  const Rect region = matching_region(raw_region, raw.camera, filtered.camera, depth_m.value_or(2));
  if (region.is_empty())
    fail("--roi covers no pixel of the filtered depth; give a larger one, nearer the middle");
  return region;
}

void run_stats(const StatsOptions& options) {
  const bool streams_csv = options.csv == "-";
  if (streams_csv && options.as_json)
    throw UsageError("--json and --csv - both use standard output; give --csv a file name");
  const auto source = open_and_warn(options.source, options.source_options);
  const int64_t first = options.frames.first, end = options.frames.end_in(source->info());
  std::vector<Column> columns{{"raw", "raw_depth", region_in(source->info(), options.region)}};
  if (!options.chain.preset.empty()) columns.push_back({"filtered", "depth"});
  const Preset preset = options.chain.load(source->info());
  std::optional<OutputFile> file;
  if (!options.csv.empty() && !streams_csv)
    file.emplace(options.csv, options.force, Inputs(Rig(source), preset));

  std::string csv = "frame,time_s";
  PlanRequest request{.wants_motion = true};
  for (const Column& column : columns) {
    csv += column.csv_heads();
    request.wanted.push_back(column.plane);
  }
  csv += '\n';
  Engine engine(options.chain.backend_maker());
  engine.configure(preset, request);
  MeasuredFrames frames{first, end};
  int64_t next = first;
  const auto skip_to = [&](int64_t index) {
    while (next < index) frames.skipped.push_back(next++);
  };
  const auto measure = [&](const CameraResult& frame) {
    if (next == first && columns.size() > 1)
      columns[1].region = filtered_region(frame, columns[0].region);
    skip_to(frame.index);
    ++next;
    csv += fmt::format("{},{:.6f}", frame.index, (frame.stamp_ns - source->stamp_ns(0)) * 1e-9);
    for (Column& column : columns) csv += column.add(frame);
    csv += '\n';
    if (streams_csv) fmt::print("{}", csv);
    if (!file) csv.clear();
  };
  {
    Progress progress(end);
    const auto on_progress = [&](int64_t index) {
      if (!streams_csv) progress.reached(index);
    };
    run_range(engine, source, first, end, measure, on_progress, on_damage(options.skips_damaged));
  }
  skip_to(end);
  if (file) file->write(csv);
  if (!streams_csv) (options.as_json ? print_stats_json : print_stats_text)(columns, frames);
}

}  // namespace

void add_stats_command(Command& program) {
  const auto options = std::make_shared<StatsOptions>();
  StatsOptions& o = *options;
  Command command =
      program.subcommand("stats", "Measure fill rate, flatness and noise, raw beside filtered");
  command.option("source", "SOURCE", "A folder, a file, a description or demo", o.source);
  command.require("source");
  command.option("--roi", "X,Y,W,H", "The rectangle, in raw depth pixels; default the whole frame",
                 [&o](const std::string& text) { o.region = parse_region(text); });
  command.flag("--json", "Print JSON", o.as_json);
  command.option("--csv", "FILE", "Write a row for each frame; - prints them instead", o.csv);
  o.frames.add_to(command);
  o.chain.add_to(command);
  add_source_options(command, o.source_options);
  add_skip_damaged_option(command, o.skips_damaged);
  command.flag("--force", "Replace a file that is already there", o.force);
  command.on_run([options] { run_stats(*options); });
}

}  // namespace depthscope
