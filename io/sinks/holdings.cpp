#include "io/sinks/holdings.h"

#include <algorithm>

#include "io/camera_keys.h"
#include "io/description.h"
#include "io/sinks/describe.h"
#include "io/support/document.h"
#include "io/support/lines.h"

namespace depthscope {
namespace {

struct StoredDescription {
  std::string text;
  std::vector<Node> cameras;
};

StoredDescription stored_description(const Path& file) try {
  std::string text = read_text(file, size_t{1} << 20);
  std::vector<Node> cameras = parse_toml(text)["camera"].items;
  return {std::move(text), std::move(cameras)};
} catch (const Error&) {
  return {};
}

// That of the files which it names. Without those it has only tensors, which PNG cannot hold, and
// fields, whose range is given for PNG alone.
std::string plane_extension(const Node& camera, const std::string& description) {
  std::string files = camera["depth"].text;
  for (const char* stream : side_streams)
    if (files.empty()) files = camera[stream].text;
  if (!files.empty()) return files.substr(files.rfind('.') + 1);
  return contains(description, "\nrange = ") || contains(description, range_in_files_note) ? "png"
                                                                                           : "npy";
}

// Only an export describes its planes.
void add_camera_folder(const Path& folder, Holdings::Part& images) {
  const auto [text, cameras] = stored_description(folder / folder_description_name);
  if (cameras.size() != 1 || !cameras[0]["planes"]) return;
  const std::string extension = plane_extension(cameras[0], text);
  for (const Node& plane : cameras[0]["planes"].items)
    if (is_folder_name(plane.key)) images.frame_folders.push_back({folder / plane.key, extension});
  if (cameras[0]["poses"]) images.frame_folders.push_back({folder / pose_folder_name, "txt"});
  if (cameras[0]["lenses"]) images.frame_folders.push_back({folder / lens_folder_name, "toml"});
  for (const std::string_view name : {stamps_file_name, preset_file_name, folder_description_name})
    images.records.push_back(folder / name);
}

}  // namespace

Holdings::Holdings(const Path& folder, std::span<const std::string> cameras) {
  add_camera_folder(folder, images);
  const auto listed = cameras_listed_in(folder / folder_description_name);
  if (cameras.empty() && listed) cameras = *listed;
  for (const std::string& name : cameras)
    if (is_folder_name(name)) add_camera_folder(folder / name, images);
  if (listed) images.records.push_back(folder / folder_description_name);
  const std::vector records{folder / stamps_file_name, folder / preset_file_name};
  if (is_present(folder / cloud_folder_name) && std::ranges::all_of(records, is_present))
    clouds = {{Holdings::FrameFolder{folder / cloud_folder_name, "ply"}}, records};
}

std::optional<std::vector<std::string>> cameras_listed_in(const Path& description) {
  const auto [text, cameras] = stored_description(description);
  std::vector<std::string> names;
  names.reserve(cameras.size());
  for (const Node& camera : cameras) names.push_back(camera["name"].text);
  return !names.empty() && text == describe_rig(names) ? std::optional(names) : std::nullopt;
}

std::string frame_file_name(int64_t index, std::string_view extension) {
  return fmt::format("{:06}.{}", index, extension);
}

std::optional<int64_t> frame_named(std::string_view file_name, std::string_view extension) {
  const int64_t index = to_integer(stem_of(file_name)).value_or(-1);
  if (index < 0 || file_name != frame_file_name(index, extension)) return std::nullopt;
  return index;
}

bool is_folder_name(std::string_view name) {
  return !name.empty() && name[0] != '.' && name.find_first_of("/\0", 0, 2) == std::string::npos;
}

bool is_present(const Path& path) {
  std::error_code ignored;
  return exists(std::filesystem::symlink_status(path, ignored));
}

}  // namespace depthscope
