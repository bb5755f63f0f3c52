#include "io/description.h"

#include <glob.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "io/demo/demo.h"
#include "io/folder/sequence.h"
#include "io/support/document.h"
#include "io/support/lines.h"

namespace depthscope {
namespace {

using Keys = std::vector<std::string>;

// Folders that exist as written stand for themselves, even with brackets in their names.
Path pattern_for(Path folder, const Path& written) {
  auto part = written.begin();
  std::error_code ignored;
  for (; part != written.end() && std::filesystem::is_directory(folder / *part, ignored); ++part)
    folder /= *part;
  return std::accumulate(part, written.end(), Path(without_wildcards(folder.native())),
                         std::divides());
}

// A file, a folder of images, or a pattern.
Files find_files(const Node& node, const Path& base) {
  Files files;
  if (!node) return files;
  const Path literal = base / node.as_text();
  std::error_code ignored;
  if (std::filesystem::is_directory(literal, ignored)) {
    for (const std::string& name : Listing(literal).files)
      if (has_image_extension(name)) files.push_back(literal / name);
  } else if (std::filesystem::exists(literal, ignored)) {
    files.push_back(literal);
  } else {
    glob_t found{};
    const std::unique_ptr<glob_t, void (*)(glob_t*)> guard(&found, globfree);
    glob(pattern_for(base, node.text).c_str(), GLOB_NOSORT, nullptr, &found);
    files.assign(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  }
  if (files.empty())
    node.refuse(
        fmt::format("matches no file ({}); paths start from the description's folder and "
                    "use forward slashes",
                    literal.string()));
  return files;
}

Pose read_pose(const Node& node) {
  const std::vector<double> m = node.as_numbers(16, 16);
  const auto vector = [&](size_t first, size_t step) { return vec3_from(&m[first], step); };
  const Pose pose{vector(0, 1), vector(4, 1), vector(8, 1), vector(3, 4)};
  if (vector(12, 1) != Vec3{} || m[15] != 1)
    node.refuse("must end in 0, 0, 0, 1; write the matrix row by row");
  if (!is_rigid(pose)) node.refuse("scales, shears or mirrors; give a rotation and a translation");
  return pose;
}

// Keys that are given replace those parts of `camera`.
void read_lens(const Node& table, std::optional<Camera>& camera) {
  if (const Node& node = table["intrinsics"]) {
    const std::vector<double> k = node.as_numbers(4, 4);
    if (k[0] <= 0 || k[1] <= 0) node.refuse("must be [fx, fy, cx, cy] with positive focal lengths");
    const Pose pose = camera ? camera->to_rig : Pose{};
    camera =
        pinhole_camera(table["size"] ? table["size"].as_size() : Size{}, k[0], k[1], k[2], k[3]);
    camera->to_rig = pose;
  } else if (table["size"]) {
    table["size"].refuse(
        "is the size that 'intrinsics' are for; add them, or move it to 'raw_depth'");
  }
  if (const Node& node = table["distortion"]) {
    if (!camera) node.refuse("needs 'intrinsics'; add them");
    camera->distortion = distortion_from(node.as_numbers(4, 8));
  }
}

void read_side_camera(const Node& table, Track* track) {
  if (!table) return;
  table.allow_only(Keys{"size", "intrinsics", "distortion", "pose"});
  if (!track) table.refuse("describes images that the camera does not have; remove it");
  read_lens(table, track->camera);
  if (!track->camera) table.refuse("lacks 'intrinsics'; add them");
  if (table["pose"]) track->camera->to_rig = read_pose(table["pose"]);
}

void read_raw_layout(const Node& table, bool is_color, std::optional<RawLayout>& layout,
                     size_t& offset) {
  if (!table) return;
  Keys keys{"size", "type", "pitch", "offset", "byte_order"};
  if (is_color) keys.emplace_back("channels");
  table.allow_only(keys);
  layout = RawLayout{table.require("size").as_size()};
  layout->sample =
      static_cast<Sample>(table.require("type").as_choice(Keys{"u8", "u16", "i32", "f32", "f64"}));
  if (is_color)
    layout->channels = static_cast<Channels>(
        table.require("channels").as_choice(Keys{"grey", "rgb", "bgr", "rgba", "bgra"}));
  if (const Node& pitch = table["pitch"])
    layout->pitch = pitch.as_integer(layout->row_bytes(), 1 << 24);
  if (const Node& order = table["byte_order"])
    layout->is_big_endian = order.as_choice(Keys{"little", "big"}) == 1;
  if (table["offset"]) offset = table["offset"].as_integer(0, 1 << 30);
}

Recording open_files(const Node& table, const Path& base, std::optional<double> fps) {
  if (!table["depth"]) table.refuse("has no depth; give 'depth' or 'source'");
  for (const char* key : {"depth_topic", "color_topic", "infrared_topic", "confidence_topic"})
    if (table[key]) table[key].refuse("needs 'source'; remove it");
  Sequences sequences{find_files(table["depth"], base), find_files(table["color"], base),
                      find_files(table["mask"], base), fps};
  if (table["stamps"]) sequences.stamps = base / table["stamps"].as_text();
  read_raw_layout(table["raw_depth"], false, sequences.raw_depth, sequences.raw_depth_offset);
  read_raw_layout(table["raw_color"], true, sequences.raw_color, sequences.raw_color_offset);
  return open_sequences(std::move(sequences));
}

// Descriptions may name one another, which must not go round for ever.
Recording open_inner_source(const Node& table, const Path& path, SourceOptions options,
                            int nesting);

void read_depth_rules(const Node& table, DepthRules& rules) {
  if (table["depth_scale"]) rules.scale = table["depth_scale"].as_positive();
  if (table["invalid"]) rules.invalid = table["invalid"].as_number();
  if (table["swap_bytes"]) rules.swap_bytes = table["swap_bytes"].as_boolean();
  if (table["baseline"]) rules.baseline_m = table["baseline"].as_positive();
  if (const Node& encoding = table["encoding"]) {
    rules.encoding = static_cast<DepthEncoding>(encoding.as_choice(depth_encoding_names()));
    if (rules.encoding == DepthEncoding::disparity && rules.baseline_m == 0)
      encoding.refuse("of 'disparity' needs 'baseline', in metres; add it");
  }
}

void read_placement(const Node& table, Recording& recording) {
  if (table["name"]) recording.name = table["name"].as_text();
  if (table["pose"]) recording.pose = read_pose(table["pose"]);
  if (const Node& offset = table["time_offset"]) {
    if (std::abs(offset.as_number()) > 4e9) offset.refuse("must be in seconds");
    recording.time_offset_ns = std::llround(offset.number * 1e9);
  }
}

Recording open_camera(const Node& table, const Path& path, std::optional<double> fps,
                      const SourceOptions& options, int nesting) {
  table.allow_only(
      Keys{"name",       "source",       "depth",       "color",          "mask",
           "stamps",     "depth_topic",  "color_topic", "depth_scale",    "invalid",
           "encoding",   "baseline",     "swap_bytes",  "size",           "intrinsics",
           "distortion", "color_camera", "mask_camera", "raw_depth",      "raw_color",
           "pose",       "time_offset",  "planes",      "infrared_topic", "confidence_topic"});
  Recording recording = table["source"] ? open_inner_source(table, path, options, nesting)
                                        : open_files(table, folder_of(path), fps);
  const std::string origin = path.filename();
  if (fps) {
    recording.fps = fps;
    recording.rate = {false, origin};
  }
  read_depth_rules(table, recording.rules);
  if (table["depth_scale"]) recording.unit_origin = origin;
  if (Track* color = recording.find("color"); color && color->camera == recording.depth.camera)
    color->camera.reset();  // so that it stays registered
  read_lens(table, recording.depth.camera);
  if (table["intrinsics"]) recording.intrinsics_origin = origin;
  read_side_camera(table["color_camera"], recording.find("color"));
  read_side_camera(table["mask_camera"], recording.find("mask"));
  read_placement(table, recording);
  recording.inputs.push_back(path);
  return recording;
}

std::vector<Recording> open_cameras_in(const Node& root, const Path& path,
                                       const SourceOptions& options, int nesting) {
  if (root["pass"]) fail("is a preset, not a source description; give it with --preset");
  if (root["version"] && root["version"].as_integer(1, INT32_MAX) != 1)
    root["version"].refuse("is newer than this program reads; update depthscope");
  root.allow_only(Keys{"version", "fps", "preset", "camera"});
  std::optional<double> fps;
  if (root["fps"]) fps = root["fps"].as_frame_rate();
  const Node& cameras = root["camera"];
  if (!cameras || (cameras.type != Node::Type::table && cameras.items.empty()))
    fail("describes no camera; add a [[camera]] table");
  const std::span<const Node> tables =
      cameras.type == Node::Type::list ? std::span(cameras.items) : std::span(&cameras, 1);
  if (tables.size() > max_cameras)
    fail("{} cameras is past the limit of {}; split the rig", tables.size(), max_cameras);
  if (nesting > 0 && tables.size() > 1) fail("has several cameras; name a source with one");

  std::vector<Recording> recordings;
  for (const Node& table : tables)
    recordings.push_back(open_camera(table, path, fps, options, nesting));
  return recordings;
}

std::vector<Recording> open_nested(const Path& path, const SourceOptions& options, int nesting) {
  const std::string text = read_text(path, size_t{1} << 20);
  return in_file(path.string(),
                 [&] { return open_cameras_in(parse_toml(text), path, options, nesting); });
}

Recording open_inner_source(const Node& table, const Path& path, SourceOptions options,
                            int nesting) {
  for (const char* key : {"depth", "color", "mask", "stamps", "raw_depth", "raw_color"})
    if (table[key]) table[key].refuse("cannot be given with 'source'; keep one of them");
  for (const auto& [key, topic] : {std::pair("depth_topic", &options.depth_topic),
                                   std::pair("color_topic", &options.color_topic),
                                   std::pair("infrared_topic", &options.infrared_topic),
                                   std::pair("confidence_topic", &options.confidence_topic)})
    if (topic->empty() && table[key]) *topic = table[key].as_text();

  const Node& source = table["source"];
  const std::string address =
      is_demo_address(source.as_text()) ? source.text : (folder_of(path) / source.text).string();
  // A folder's own description may name that folder, to add to what its files say.
  const Path inner = description_at(address);
  const bool is_described = !inner.empty() && !(is_same_file(inner, path) && inner != address);
  if (is_described && nesting == 2)
    source.refuse("leads from description to description; name a recording");
  std::vector<Recording> recordings =
      is_described ? open_nested(inner, options, nesting + 1) : open_recordings(address, options);
  if (recordings.size() > 1) source.refuse("has several cameras; name a source with one");
  return std::move(recordings[0]);
}

}  // namespace

Path description_at(const Path& address) {
  std::error_code ignored;
  if (!std::filesystem::is_directory(address, ignored))
    return extension_of(address.native()) == ".toml" ? address : Path();
  const Path inside = address / folder_description_name;
  return std::filesystem::exists(inside, ignored) ? inside : Path();
}

std::vector<Recording> open_description(const Path& path, const SourceOptions& options) {
  return open_nested(path, options, 0);
}

}  // namespace depthscope
