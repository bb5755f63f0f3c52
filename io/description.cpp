#include "io/description.h"

#include <glob.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/text.h"
#include "io/camera_keys.h"
#include "io/demo/demo.h"
#include "io/folder/sequence.h"
#include "io/poses/attach.h"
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

// A file, a folder or a pattern. Of a folder it takes the files of that extension, else the images.
Files find_files(const Node& node, const Path& base, std::string_view extension = {}) {
  Files files;
  if (!node) return files;
  const Path literal = base / node.as_text();
  std::error_code ignored;
  if (std::filesystem::is_directory(literal, ignored)) {
    for (const std::string& name : Listing(literal).files)
      if (extension.empty() ? has_image_extension(name) : extension_of(name) == extension)
        files.push_back(literal / name);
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
  Sequences sequences{find_files(table["depth"], base),      find_files(table["color"], base),
                      find_files(table["mask"], base),       find_files(table["infrared"], base),
                      find_files(table["confidence"], base), fps};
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

Files files_for_frames(const Node& node, const Path& base, std::string_view extension,
                       const Recording& recording) {
  Files files = find_files(node, base, extension);
  if (std::ranges::count(Keys{"folder", "tum", "image", "stray", "bop"}, recording.format) == 0)
    node.refuse("names a file for each frame, which only image files can have; remove it");
  return files;
}

// A pattern or a folder is of a matrix for each frame, and a lone file is a trajectory.
void read_poses(const Node& node, const Path& base, Recording& recording) {
  const Path named = base / node.as_text();
  if (node.text.empty()) node.refuse("is empty; name a trajectory or pose files, or give \"none\"");
  std::error_code ignored;
  if (node.text == "none" || node.text == "track" || is_regular_file(named, ignored))
    ChosenPoses(node.text, base).give_to(recording);
  else
    use_pose_files(files_for_frames(node, base, ".txt", recording), node.text, recording);
}

Recording open_camera(const Node& table, const Path& path, std::optional<double> fps,
                      const SourceOptions& options, int nesting) {
  table.allow_only(Keys{"name",
                        "source",
                        "camera",
                        "depth",
                        "color",
                        "mask",
                        "stamps",
                        "depth_topic",
                        "color_topic",
                        "depth_scale",
                        "invalid",
                        "encoding",
                        "baseline",
                        "swap_bytes",
                        "size",
                        "intrinsics",
                        "distortion",
                        "color_camera",
                        "mask_camera",
                        "raw_depth",
                        "raw_color",
                        "pose",
                        "time_offset",
                        "planes",
                        "infrared_topic",
                        "confidence_topic",
                        "infrared",
                        "confidence",
                        "infrared_camera",
                        "confidence_camera",
                        "poses",
                        "lenses"});
  Recording recording = table["source"] ? open_inner_source(table, path, options, nesting)
                                        : open_files(table, folder_of(path), fps);
  const std::string origin = path.filename();
  if (fps) {
    recording.fps = fps;
    recording.rate = {false, origin};
  }
  read_depth_rules(table, recording.rules);
  if (table["depth_scale"]) recording.unit_origin = origin;
  read_cameras(table, recording);
  if (const Node& lenses = table["lenses"])
    use_lens_files(files_for_frames(lenses, folder_of(path), ".toml", recording), recording);
  if (table["intrinsics"] || table["lenses"]) recording.intrinsics_origin = origin;
  read_placement(table, recording);
  if (table["poses"] && options.poses.empty())
    read_poses(table["poses"], folder_of(path), recording);
  recording.inputs.push_back(path);
  return recording;
}

size_t chosen_camera(std::vector<std::string> names, const std::string& wanted) {
  for (size_t i = 0; i < names.size(); ++i)
    if (names[i].empty()) names[i] = fmt::format("camera{}", i);
  if (wanted.empty()) fail("has several cameras; choose {} with `camera`", list_choices(names));
  const auto found = std::ranges::find(names, wanted);
  if (found == names.end()) fail("has no camera '{}'; {}", wanted, suggest(wanted, names));
  return found - names.begin();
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
  // Only the one that is wanted is opened, so that descriptions of descriptions stay cheap.
  if (nesting > 0 && (tables.size() > 1 || !options.camera.empty())) {
    std::vector<std::string> names;
    for (const Node& table : tables) names.push_back(table["name"] ? table["name"].as_text() : "");
    return {open_camera(tables[chosen_camera(names, options.camera)], path, fps, options, nesting)};
  }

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
  for (const char* key :
       {"depth", "color", "mask", "infrared", "confidence", "stamps", "raw_depth", "raw_color"})
    if (table[key]) table[key].refuse("cannot be given with 'source'; keep one of them");
  for (const auto& [key, topic] : {std::pair("depth_topic", &options.depth_topic),
                                   std::pair("color_topic", &options.color_topic),
                                   std::pair("infrared_topic", &options.infrared_topic),
                                   std::pair("confidence_topic", &options.confidence_topic)})
    if (topic->empty() && table[key]) *topic = table[key].as_text();

  if (table["poses"]) options.poses = "none";  // the source's own are not wanted
  options.camera = table["camera"] ? table["camera"].as_text() : "";

  const Node& source = table["source"];
  const std::string address =
      is_demo_address(source.as_text()) ? source.text : (folder_of(path) / source.text).string();
  // A folder's own description may name that folder, to add to what its files say.
  const Path inner = description_at(address);
  const bool is_described = !inner.empty() && !(is_same_file(inner, path) && inner != address);
  if (is_described && nesting == 8)
    source.refuse("leads from description to description; name a recording");
  std::vector<Recording> recordings =
      is_described ? open_nested(inner, options, nesting + 1) : open_recordings(address, options);
  if (is_described || (recordings.size() == 1 && options.camera.empty()))
    return std::move(recordings[0]);
  std::vector<std::string> names;
  names.reserve(recordings.size());
  for (const Recording& one : recordings) names.push_back(one.name);
  return std::move(
      recordings[in_file(source.text, [&] { return chosen_camera(names, options.camera); })]);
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
