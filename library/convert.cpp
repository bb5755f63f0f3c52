#include "library/convert.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "io/image/image.h"

namespace depthscope::library {
namespace {

// The library's enumerations are ours, after `unset`.
template <class To, class From>
To shifted(From value, int by) {
  return static_cast<To>(static_cast<int>(value) + by);
}

RawFormat format_of(Kind kind, const api::Image& image) {
  if (image.sample == api::Sample::unset) fail("its sample must be set, such as to Sample::u16");
  const bool has_channels = image.channels != api::Channels::unset;
  if (kind == Kind::color && !has_channels)
    fail("its channels must be set, such as to Channels::bgr");
  return {shifted<Sample>(image.sample, -1),
          has_channels ? shifted<Channels>(image.channels, -1) : Channels::grey};
}

api::Image to_api(const RawImage& image) {
  const RawView& raw = image.pixels;
  return {raw.data, raw.pitch, shifted<api::Sample>(raw.format.sample, 1),
          shifted<api::Channels>(raw.format.channels, 1), library::to_api(image.camera)};
}

Pose pose_of(const std::array<float, 12>& m) {
  return {{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[3], m[7], m[11]}};
}

// The streams beside depth.
constexpr std::array<std::pair<const char*, std::optional<api::Image> api::Frame::*>, 4>
    other_streams{{{"color", &api::Frame::color},
                   {"mask", &api::Frame::mask},
                   {"infrared", &api::Frame::infrared},
                   {"confidence", &api::Frame::confidence}}};

Camera camera_of(const api::Camera& camera) {
  const auto& k = camera.distortion;
  const auto& m = camera.to_world;
  const auto is_finite = [](float value) { return std::isfinite(value); };
  if (camera.fx == 0 || camera.fy == 0 ||
      !is_finite(camera.fx + camera.fy + camera.cx + camera.cy) ||
      !std::ranges::all_of(k, is_finite) || !std::ranges::all_of(m, is_finite))
    fail("its camera needs focal lengths, and finite numbers throughout");
  return {
      checked_size(camera.width, camera.height),        camera.fx, camera.fy, camera.cx, camera.cy,
      {k[0], k[1], k[2], k[3], k[4], k[5], k[6], k[7]}, pose_of(m)};
}

RawImage image_of(const char* name, const api::Image& image, void* stream) try {
  const Kind kind = stream_kind(name);
  const Camera camera = camera_of(image.camera);
  const RawFormat format = format_of(kind, image);
  RawView raw{static_cast<const std::byte*>(image.pixels),
              camera.size,
              image.pitch,
              format,
              image.is_on_device,
              stream};
  if (raw.pitch == 0) raw.pitch = raw.row_bytes();
  if (raw.data == nullptr) fail("it has no pixels");
  if (raw.pitch < raw.row_bytes())
    fail("its pitch is {} and its rows take {} bytes; give the pitch in bytes", raw.pitch,
         raw.row_bytes());
  if (kind != Kind::color && format.channels != Channels::grey) fail("it must be grey");
  if (kind == Kind::color && format.sample > Sample::u16) fail("it must be u8 or u16");
  if (kind == Kind::mask && format.sample != Sample::u8) fail("it must be u8");
  return {raw, camera};
} catch (const Error& error) {
  fail("Frame::{}: {}", name, error.what());
}

}  // namespace

api::Camera to_api(const Camera& camera) {
  const auto& [k1, k2, p1, p2, k3, k4, k5, k6] = camera.distortion;
  return {camera.size.width,
          camera.size.height,
          camera.fx,
          camera.fy,
          camera.cx,
          camera.cy,
          {k1, k2, p1, p2, k3, k4, k5, k6},
          matrix_of(camera.to_rig)};
}

api::Frame to_api(const Frame& frame) {
  api::Frame result{.depth = to_api(frame.depth()),
                    .metres_per_unit = frame.depth().pixels.format.metres_per_unit,
                    .invalid = frame.depth().pixels.format.invalid,
                    .stamp_ns = frame.stamp_ns(),
                    .owner = std::make_shared<Frame>(frame)};
  for (const auto& [name, member] : other_streams)
    if (const StreamImage* image = frame.find(name)) result.*member = to_api(*image);
  result.camera_name = frame.camera_name;
  result.tracks_pose = frame.tracks_pose;
  if (frame.pose) result.pose = matrix_of(*frame.pose);
  return result;
}

BackendRequest from_api(api::Backend backend) { return static_cast<BackendRequest>(backend); }

void from_api(const api::Frame& frame, Frame& own) {
  own.streams.clear();
  own.set("depth", image_of("depth", frame.depth, frame.stream), frame.stamp_ns);
  for (const auto& [name, member] : other_streams)
    if (frame.*member) own.set(name, image_of(name, *(frame.*member), frame.stream));
  own.pose = frame.pose ? std::optional(pose_of(*frame.pose)) : std::nullopt;
  own.camera_name = frame.camera_name;
  own.tracks_pose = frame.tracks_pose && !frame.pose;
  if (own.pose && !is_rigid(*own.pose))
    fail("Frame::pose is not a rigid motion; give a rotation and a translation, row by row");
  if (!(frame.metres_per_unit > 1e-12 && frame.metres_per_unit < 1e12))
    fail("Frame::metres_per_unit must be set: 0.001 for millimetres, or 1 for metres");
  RawFormat& format = own.depth().pixels.format;
  format.metres_per_unit = static_cast<float>(frame.metres_per_unit);
  format.invalid = frame.invalid.value_or(format.sample == Sample::u16 ? 65535 : 0);
}

}  // namespace depthscope::library
