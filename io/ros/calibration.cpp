#include "io/ros/calibration.h"

#include <cmath>

#include "io/ros/realsense_text.h"
#include "io/support/lines.h"

namespace depthscope::ros {
namespace {

constexpr size_t max_frames_of_reference = 4096;
constexpr int max_tree_depth = 256;

Vec3 vec3(double x, double y, double z) {
  constexpr double limit = 1e9;
  if (!(std::abs(x) < limit && std::abs(y) < limit && std::abs(z) < limit))
    fail_damaged("a transform is not finite");
  return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
}

Pose read_transform(MessageReader& fields) {
  const auto [tx, ty, tz, x, y, z, w] = fields.doubles<7>();
  const double norm = x * x + y * y + z * z + w * w, s = norm > 0 ? 2 / norm : 0;
  return {vec3(1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w)),
          vec3(s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w)),
          vec3(s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y)),
          vec3(tx, ty, tz)};
}

Pose transform_from(const RealSenseText& fields) {
  const std::vector<double> r = fields.numbers("rotation", 9), t = fields.numbers("translation", 3);
  // The SDK lists a matrix column by column.
  const Pose pose{vec3(r[0], r[3], r[6]), vec3(r[1], r[4], r[7]), vec3(r[2], r[5], r[8]),
                  vec3(t[0], t[1], t[2])};
  if (!is_rigid(pose)) fail_damaged("a transform scales, shears or mirrors");
  return pose;
}

void set_lens(CameraInfo& info, std::string_view model, std::span<const double> coefficients) {
  if (is_opencv_lens(model))
    info.raw->distortion = distortion_from(coefficients);
  else if (model != "None")
    info.unknown_lens = model;
}

CameraInfo camera_info_from(const RealSenseText& fields, const Topic& topic) {
  CameraInfo info{topic.name};
  if (fields.number("fx") == 0) return info;
  info.raw = pinhole_camera(checked_size(fields.integer("width"), fields.integer("height")),
                            fields.number("fx"), fields.number("fy"), fields.number("ppx"),
                            fields.number("ppy"));
  set_lens(info, fields.text("model"), fields.numbers("coeffs", 5));
  return info;
}

// The first three rows of a 4x4 matrix.
std::optional<Pose> noted_pose(const Topic& topic) {
  std::vector<double> m;
  for (const std::string_view word : split(topic.note(pose_key), " "))
    m.push_back(to_number(word).value_or(NAN));
  if (m.size() != 12) return std::nullopt;
  return Pose{vec3(m[0], m[1], m[2]), vec3(m[4], m[5], m[6]), vec3(m[8], m[9], m[10]),
              vec3(m[3], m[7], m[11])};
}

// In a .bag, the RealSense SDK gives every image the same frame_id.
std::string_view frame_of(const Stream& stream) {
  const std::string_view realsense = realsense_stream_of(stream.topic.name);
  return trim(realsense.empty() ? stream.frame_id : realsense, "/");
}

std::optional<Camera> camera_of(const Stream& stream, std::vector<std::string>& warnings) {
  if (!stream.info || !stream.info->raw) return std::nullopt;
  const CameraInfo& info = *stream.info;
  const std::string& name = stream.topic.name;
  if (info.rectified && (contains(name, "_rect") || contains(name, "/rect"))) return info.rectified;
  if (!info.unknown_lens.empty())
    warnings.push_back(
        fmt::format("the lens model '{}' in {} is left out, so straight lines may bend; choose a "
                    "rectified topic",
                    info.unknown_lens, info.topic));
  return info.raw;
}

Pose relative_pose(const Stream& stream, const Stream& depth, const FrameTree& frames,
                   std::vector<std::string>& warnings) {
  const std::optional<Pose> own = noted_pose(stream.topic), depths = noted_pose(depth.topic);
  if (own && depths) return own == depths ? Pose{} : depths->inverse() * *own;
  if (const auto pose = frames.between(frame_of(stream), frame_of(depth))) return *pose;
  warnings.push_back(
      fmt::format("no static transform joins '{}' to '{}', so the two cameras are taken to be in "
                  "one place; record /tf_static too",
                  frame_of(stream), frame_of(depth)));
  return {};
}

}  // namespace

CameraInfo parse_camera_info(Bytes message, const Topic& topic) {
  if (topic.is_text) return camera_info_from(RealSenseText(message, topic.wire), topic);
  MessageReader fields(message, topic.wire);
  CameraInfo info{topic.name, std::string(fields.header().frame_id)};
  auto height = fields.read<uint32_t>(), width = fields.read<uint32_t>();
  const std::string_view lens = fields.text();
  std::vector<double> coefficients;
  for (auto count = fields.read<uint32_t>(); count > 0; --count)
    coefficients.push_back(fields.read<double>());
  const auto k = fields.doubles<9>();
  fields.doubles<9>();  // the rectifying rotation
  const auto p = fields.doubles<12>();
  fields.read<uint32_t>();  // binning, which shows in the size of the image
  fields.read<uint32_t>();
  const auto left = fields.read<uint32_t>(), top = fields.read<uint32_t>();
  const auto crop_height = fields.read<uint32_t>(), crop_width = fields.read<uint32_t>();
  if (crop_width > 0 && crop_height > 0) {
    width = crop_width;
    height = crop_height;
  }
  if (k[0] == 0) return info;

  const Size size = width == 0 && height == 0 ? Size{} : checked_size(width, height);
  info.raw = pinhole_camera(size, k[0], k[4], k[2] - left, k[5] - top);
  if (p[0] > 0) info.rectified = pinhole_camera(size, p[0], p[5], p[2] - left, p[6] - top);
  set_lens(info, lens, coefficients);
  return info;
}

void FrameTree::add(Bytes message, const Topic& topic) {
  const auto link = [&](std::string_view child, std::string_view parent, const Pose& to_parent) {
    if (links_.size() < max_frames_of_reference)
      links_[std::string(trim(child, "/"))] = {std::string(trim(parent, "/")), to_parent};
  };
  MessageReader fields(message, topic.wire);
  if (topic.content == Content::realsense_transform) {
    // It takes points from the reference that ends the topic's name to the stream.
    const Pose to_stream =
        topic.is_text ? transform_from(RealSenseText(message, topic.wire)) : read_transform(fields);
    link(realsense_stream_of(topic.name), file_name_of(topic.name), to_stream.inverse());
    return;
  }
  for (auto count = fields.read<uint32_t>(); count > 0; --count) {
    const std::string_view parent = fields.header().frame_id, child = fields.text();
    link(child, parent, read_transform(fields));
  }
}

FrameTree::Link FrameTree::to_root(std::string_view frame) const {
  Link chain{std::string(frame)};
  for (int depth = 0; depth < max_tree_depth; ++depth) {
    const auto found = links_.find(chain.parent);
    if (found == links_.end()) break;
    chain = {found->second.parent, found->second.to_parent * chain.to_parent};
  }
  return chain;
}

std::optional<Pose> FrameTree::between(std::string_view from, std::string_view to) const {
  const Link up = to_root(from), down = to_root(to);
  if (up.parent != down.parent) return std::nullopt;
  // Exactly the identity, so that registered images have equal cameras.
  return up.to_parent == down.to_parent ? Pose{} : down.to_parent.inverse() * up.to_parent;
}

std::vector<std::string> calibrate(Recording& recording, const Streams& streams,
                                   const FrameTree& frames) {
  std::vector<std::string> warnings;
  const Stream& depth = streams.depth;
  // Depth that is registered to the colour is often recorded without a CameraInfo of its own.
  const bool borrows = !depth.info && streams.color && !frame_of(depth).empty() &&
                       frame_of(depth) == frame_of(*streams.color);
  const Stream& calibrated = borrows ? *streams.color : depth;
  recording.depth.camera = camera_of(calibrated, warnings);
  if (calibrated.info) recording.intrinsics_origin = calibrated.info->topic;

  const auto place = [&](const std::optional<Stream>& stream, Track* track) {
    if (!stream) return;
    track->camera = camera_of(*stream, warnings);
    if (track->camera)
      track->camera->to_rig = relative_pose(*stream, depth, frames, warnings);
    else if (recording.depth.camera && frame_of(*stream) != frame_of(depth))
      warnings.push_back(
          fmt::format("{} has no CameraInfo, so it is laid over the depth; record that topic too",
                      stream->topic.name));
  };
  place(streams.color, recording.find("color"));
  place(streams.mask, recording.find("mask"));

  recording.name = depth.topic.note(camera_key);
  const std::optional<Pose> pose = noted_pose(depth.topic);
  if (pose != Pose{} || !recording.name.empty()) recording.pose = pose;
  if (const std::string_view assumed = depth.topic.note(assumed_key); !assumed.empty())
    warnings.push_back(
        fmt::format("was made from a source whose {} had to be assumed; if the cloud looks wrong, "
                    "make it again with --depth-scale or --intrinsics",
                    assumed));
  return warnings;
}

}  // namespace depthscope::ros
