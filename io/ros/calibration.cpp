#include "io/ros/calibration.h"

#include "io/ros/realsense_text.h"
#include "io/support/lines.h"

namespace depthscope::ros {
namespace {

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

// In a .bag, the RealSense SDK gives every image the same frame_id.
std::string_view frame_of(const Stream& stream) {
  const std::string_view realsense = realsense_stream_of(stream.topic.name);
  return trim(realsense.empty() ? stream.frame_id : realsense, "/");
}

bool uses_projection(const Topic& images, const CameraInfo& info) {
  return info.rectified && (contains(images.name, "_rect") || contains(images.name, "/rect"));
}

std::optional<Camera> camera_of(const Stream& stream, std::vector<std::string>& warnings) {
  if (!stream.info || !stream.info->raw) return std::nullopt;
  const CameraInfo& info = *stream.info;
  if (!uses_projection(stream.topic, info) && !info.unknown_lens.empty())
    warnings.push_back(
        fmt::format("the lens model '{}' in {} is left out, so straight lines may bend; choose a "
                    "rectified topic",
                    info.unknown_lens, info.topic));
  return lens_for(stream.topic, info);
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
  const Header header = fields.header();
  CameraInfo info{topic.name, std::string(header.frame_id), header.stamp_ns};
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

std::optional<Camera> lens_for(const Topic& images, const CameraInfo& info) {
  return uses_projection(images, info) ? info.rectified : info.raw;
}

const Stream& Streams::with_depth_lens() const {
  // Depth that is registered to the colour is often recorded without a CameraInfo of its own.
  const auto color = others.find("color");
  const bool borrows = !depth.info && color != others.end() && !frame_of(depth).empty() &&
                       frame_of(depth) == frame_of(color->second);
  return borrows ? color->second : depth;
}

std::vector<std::string> calibrate(Recording& recording, const Streams& streams,
                                   const FrameTree& frames) {
  std::vector<std::string> warnings;
  const Stream &depth = streams.depth, &calibrated = streams.with_depth_lens();
  recording.depth.camera = camera_of(calibrated, warnings);
  if (calibrated.info) recording.intrinsics_origin = calibrated.info->topic;

  for (const auto& [name, stream] : streams.others) {
    // What shares the depth's frame and its CameraInfo is as rectified as the depth, by any name.
    if (stream_kind(name) == Kind::field && frame_of(stream) == frame_of(depth) && stream.info &&
        calibrated.info && stream.info->topic == calibrated.info->topic)
      continue;
    std::optional<Camera>& camera = recording.find(name)->camera;
    camera = camera_of(stream, warnings);
    if (camera)
      camera->to_rig = relative_pose(stream, depth, frames, warnings);
    else if (recording.depth.camera && frame_of(stream) != frame_of(depth))
      warnings.push_back(
          fmt::format("{} has no CameraInfo, so it is laid over the depth; record that topic too",
                      stream.topic.name));
  }

  // The RealSense SDK's are no names.
  if (realsense_stream_of(depth.topic.name).empty()) {
    recording.frame_ids["depth"] = frame_of(depth);
    for (const auto& [name, stream] : streams.others) recording.frame_ids[name] = frame_of(stream);
  }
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
