#include "io/camera_keys.h"

#include <algorithm>
#include <map>

#include "io/folder/numbering.h"
#include "io/poses/pose_text.h"
#include "io/support/lines.h"

namespace depthscope {
namespace {

std::string camera_key(const std::string& stream) { return stream + "_camera"; }

// Keys that are given replace those parts of `camera`.
void read_lens(const Node& table, std::optional<Camera>& camera) {
  if (const Node& node = table["intrinsics"]) {
    const std::vector<double> k = node.as_numbers(4, 4);
    if (k[0] <= 0 || k[1] == 0)
      node.refuse("must be [fx, fy, cx, cy] with fx positive and fy not 0");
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

void read_side_camera(const Node& table, std::optional<Camera>& camera) {
  table.allow_only(std::vector<std::string>{"size", "intrinsics", "distortion", "pose"});
  read_lens(table, camera);
  if (!camera) table.refuse("lacks 'intrinsics'; add them");
  if (table["pose"]) camera->to_rig = read_pose(table["pose"]);
}

// What the table says holds for every frame, also where the recording's own lens changes.
void hold_steady(const Node& table, Track& track) {
  if (table["intrinsics"]) track.camera_at = nullptr;
  if (!track.camera_at) return;
  track.camera_at = [own = std::move(track.camera_at), said = *track.camera,
                     has_distortion = static_cast<bool>(table["distortion"])](size_t image) {
    Camera camera = own(image);
    if (has_distortion) camera.distortion = said.distortion;
    camera.to_rig = said.to_rig;
    return camera;
  };
}

// By stream. One that is not there is registered with the depth.
using FrameLenses = std::map<std::string, Camera>;

FrameLenses parse_lenses(const Node& root) {
  std::vector<std::string> keys{"size", "intrinsics", "distortion"};
  for (const char* stream : side_streams) keys.push_back(camera_key(stream));
  root.allow_only(keys);
  std::optional<Camera> depth;
  read_lens(root, depth);
  if (!depth) root.refuse("lacks 'intrinsics'; add them");
  FrameLenses lenses{{"depth", *depth}};
  for (const char* stream : side_streams) {
    std::optional<Camera> side;
    if (const Node& table = root[camera_key(stream)]) read_side_camera(table, side);
    if (side) lenses[stream] = *side;
  }
  return lenses;
}

void follow_lenses(const std::string& stream, const Files& files,
                   const std::map<std::string, FrameLenses>& by_file, Track& track) {
  if (std::ranges::none_of(by_file, [&](const auto& file) { return file.second.contains(stream); }))
    return;
  std::vector<Camera> cameras;
  for (const std::string& file : files_by_image(track, files)) {
    if (file.empty())
      fail("{} has no file among 'lenses'; add one, or remove that image",
           track.name(cameras.size()));
    const FrameLenses& lenses = by_file.at(file);
    cameras.push_back(lenses.at(lenses.contains(stream) ? stream : "depth"));
  }
  if (cameras.empty()) return;
  track.camera = cameras[0];
  track.camera_at = [cameras = std::move(cameras)](size_t image) { return cameras[image]; };
}

}  // namespace

Pose read_pose(const Node& node) {
  const std::vector<double> matrix = node.as_numbers(16, 16);
  try {
    return pose_from_matrix(matrix);
  } catch (const Error& complaint) {
    node.refuse(complaint.what());
  }
}

void read_cameras(const Node& table, Recording& recording) {
  // So that they stay registered.
  for (auto& [stream, track] : recording.others)
    if (track.camera == recording.depth.camera && !track.camera_at) track.camera.reset();
  if (table["intrinsics"] || table["distortion"]) keep_registered(recording);
  read_lens(table, recording.depth.camera);
  if (table["intrinsics"] || table["distortion"]) hold_steady(table, recording.depth);
  for (const char* stream : side_streams) {
    const Node& own = table[camera_key(stream)];
    if (!own) continue;
    Track* track = recording.find(stream);
    if (track == nullptr) own.refuse("describes images that the camera does not have; remove it");
    read_side_camera(own, track->camera);
    hold_steady(own, *track);
  }
}

void use_lens_files(const Files& files, Recording& recording) {
  std::map<std::string, FrameLenses> by_file;
  for (const std::string& file : files) {
    const std::string text = read_text(file, size_t{64} << 10);
    by_file[file] = in_file(file, [&] { return parse_lenses(parse_toml(text)); });
  }
  follow_lenses("depth", files, by_file, recording.depth);
  for (auto& [stream, track] : recording.others) follow_lenses(stream, files, by_file, track);
  add_inputs(files, recording.inputs);
}

}  // namespace depthscope
