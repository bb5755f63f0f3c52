#include "io/sinks/rig_description.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/toml_text.h"
#include "io/corrections.h"
#include "io/demo/demo.h"
#include "io/live.h"
#include "io/support/document.h"
#include "io/support/lines.h"

namespace depthscope {
namespace {

struct NamedCamera {
  std::string address, name_in_source;
};

// Past a description that only places it, so that calibrating again does not build on the last
// file.
NamedCamera without_placement(const NamedCamera& named) {
  if (!is_path(named.address) || extension_of(named.address) != ".toml") return named;
  const auto has_only = [](const Node& table, const std::set<std::string>& keys) {
    return std::ranges::all_of(table.items,
                               [&](const Node& one) { return keys.contains(one.key); });
  };
  const Node root = parse_toml(read_text(named.address, size_t{1} << 20));
  if (!has_only(root, {"version", "camera"})) return named;
  const std::vector<Node>& tables = root["camera"].items;
  for (const Node& table : tables) {
    if (!table["source"] || (tables.size() > 1 && table["name"].text != named.name_in_source) ||
        !has_only(table, {"name", "source", "camera", "pose", "time_offset"}))
      continue;
    const std::string& source = table["source"].text;
    return {is_path(source) ? (folder_of(named.address) / source).string() : source,
            table["camera"].text};
  }
  return named;
}

}  // namespace

bool is_path(const std::string& address) {
  return !is_live_address(address) && !is_demo_address(address);
}

std::string lasting_address(const std::string& address) {
  if (!is_path(address)) return address;
  std::error_code no_working_folder;
  const auto path = std::filesystem::absolute(address, no_working_folder).lexically_normal();
  return path.has_filename() ? path : path.parent_path();
}

std::string lasting_poses(const SourceOptions& options) {
  if (options.poses.empty() || options.poses == "none" || options.poses == "track")
    return options.poses;
  return std::filesystem::absolute(options.poses);
}

std::string rig_description(const Rig& rig, const SourceOptions& options, const Path& file,
                            std::span<const Pose> places) {
  std::string text = "version = 1\n";
  for (size_t i = 0; i < rig.cameras().size(); ++i) {
    const auto add_text = [&](const char* key, const std::string& value) {
      if (!value.empty()) text += fmt::format("{} = {}\n", key, toml_string(value));
    };
    const RigCamera& camera = rig.cameras()[i];
    NamedCamera named{camera.source->info().address, camera.name_in_source};
    if (!places.empty()) named = without_placement(named);
    // Data that lies with the description can be moved with it.
    const Path address = lasting_address(named.address);
    const Path near = address.lexically_relative(lasting_address(folder_of(file)));
    text += "\n[[camera]]\n";
    if (rig.cameras().size() > 1) add_text("name", camera.name);
    add_text("source", near.empty() || *near.begin() == ".." ? address : near);
    add_text("camera", named.name_in_source);
    const SourceOptions own = options_for_camera(options, camera.name);
    if (own.depth_scale) text += fmt::format("depth_scale = {}\n", *own.depth_scale);
    if (own.intrinsics)
      text += fmt::format("intrinsics = [{}]\n", fmt::join(*own.intrinsics, ", "));
    if (options.swap_bytes) text += "swap_bytes = true\n";
    add_text("encoding", options.depth_encoding);
    add_text("depth_topic", options.depth_topic);
    add_text("color_topic", options.color_topic);
    add_text("infrared_topic", options.infrared_topic);
    add_text("confidence_topic", options.confidence_topic);
    add_text("poses", i == 0 || options.poses.empty() ? lasting_poses(options) : "none");
    if (!places.empty())
      text += fmt::format("pose = [{}, 0, 0, 0, 1]\n", fmt::join(matrix_of(places[i]), ", "));
    if (camera.time_offset_ns != 0)
      text += fmt::format("time_offset = {:.9f}\n", camera.time_offset_ns * 1e-9);
  }
  return text;
}

}  // namespace depthscope
