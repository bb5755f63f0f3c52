#include "io/live/feed.h"

#ifdef DEPTHSCOPE_HAS_REALSENSE

#include <cmath>
#include <librealsense2/rs.hpp>

#include "io/ros/images.h"
#include "io/support/lines.h"

namespace depthscope::live {
namespace {

struct Request {
  std::string serial, file;
  int width = 0, height = 0, fps = 0;  // 0 leaves the choice to the SDK
};

// FILE.bag, or a serial number and WxH@FPS, either of them optional, with a comma between.
Request parse_request(std::string_view text) {
  Request request;
  if (extension_of(text) == ".bag") {
    request.file = text;
    const File readable(request.file);
    return request;
  }
  const auto number = [](std::string_view digits) {
    const int64_t value = to_integer(digits).value_or(0);
    if (value < 1 || value > max_image_side)
      fail("is not a camera; write realsense:, realsense:SERIAL or realsense:SERIAL,848x480@30");
    return static_cast<int>(value);
  };
  for (const std::string_view part : split(trim(text, "/"), ",")) {
    const size_t x = part.find('x'), at = part.find('@');
    if (at != std::string_view::npos) request.fps = number(part.substr(at + 1));
    if (x != std::string_view::npos) {
      request.width = number(part.substr(0, x));
      request.height = number(part.substr(0, at).substr(std::min(x + 1, at)));
    } else if (at != 0) {
      request.serial = part.substr(0, at);
    }
  }
  return request;
}

rs2::config config_for(const Request& request, bool has_color) {
  rs2::config config;
  if (!request.file.empty()) config.enable_device_from_file(request.file);
  if (!request.serial.empty()) config.enable_device(request.serial);
  config.enable_stream(RS2_STREAM_DEPTH, request.width, request.height, RS2_FORMAT_Z16,
                       request.fps);
  if (has_color) config.enable_stream(RS2_STREAM_COLOR, RS2_FORMAT_RGB8, request.fps);
  return config;
}

int64_t stamp_of(const rs2::frame& frame) {
  return std::llround(frame.get_timestamp() * 1000) * 1000;
}

// A copy, since the SDK stops delivering once its few frames are all in use.
Track copy_of(const rs2::video_frame& frame, Sample sample, Channels channels, Arrival& arrival) {
  const Buffer pixels(frame.get_data_size());
  std::memcpy(pixels.data, frame.get_data(), pixels.bytes.size());
  arrival.bytes += pixels.bytes.size();
  const Size size = checked_size(frame.get_width(), frame.get_height());
  Track track = track_of(raw_image(
      pixels, {size, sample, channels, static_cast<size_t>(frame.get_stride_in_bytes())}));

  const rs2_intrinsics lens = frame.get_profile().as<rs2::video_stream_profile>().get_intrinsics();
  track.camera = pinhole_camera(size, lens.fx, lens.fy, lens.ppx, lens.ppy);
  if (contains(rs2_distortion_to_string(lens.model), "Brown Conrady"))
    track.camera->distortion =
        distortion_from(std::vector<double>(std::begin(lens.coeffs), std::end(lens.coeffs)));
  return track;
}

Arrival arrival_of(const rs2::depth_frame& depth, const rs2::video_frame& color, float unit) {
  Arrival arrival{{.format = "realsense",
                   .rules = {.scale = ros::as_typed(unit)},
                   .fps = depth.get_profile().fps(),
                   .unit_origin = "the camera",
                   .intrinsics_origin = "the camera",
                   .rate = {false, "the camera"}},
                  stamp_of(depth)};
  Recording& recording = arrival.recording;
  recording.depth = copy_of(depth, Sample::u16, Channels::grey, arrival);
  if (!color) return arrival;
  Track& track = recording.others["color"] = copy_of(color, Sample::u8, Channels::rgb, arrival);
  track.stamps_ns = {stamp_of(color)};
  // The rotation is stored by columns.
  const auto [r, t] = color.get_profile().get_extrinsics_to(depth.get_profile());
  track.camera->to_rig = {
      {r[0], r[3], r[6]}, {r[1], r[4], r[7]}, {r[2], r[5], r[8]}, {t[0], t[1], t[2]}};
  return arrival;
}

void stream(const Request& request, Inbox& inbox, const std::stop_token& stop) {
  constexpr unsigned slice_ms = 100, patience_ms = 5000;
  rs2::pipeline pipeline;
  const bool has_color = config_for(request, true).can_resolve(pipeline);
  // Starting would wait a quarter of a minute for a camera to appear.
  if (!has_color && !config_for(request, false).can_resolve(pipeline))
    fail("no RealSense camera offers that; plug one in, or check the serial number and the mode");
  const auto sensor =
      pipeline.start(config_for(request, has_color)).get_device().first<rs2::depth_sensor>();
  const float unit = sensor.get_depth_scale();

  std::optional<std::pair<uint64_t, uint64_t>> last;  // the numbers of the depth and the colour
  for (unsigned waited_ms = 0; !stop.stop_requested(); waited_ms += slice_ms) {
    if (waited_ms > patience_ms) fail("the camera has stopped sending; check its cable");
    rs2::frameset frames;
    if (!pipeline.try_wait_for_frames(&frames, slice_ms)) continue;
    waited_ms = 0;
    const rs2::depth_frame depth = frames.get_depth_frame();
    const rs2::video_frame color = frames.get_color_frame();
    if (!depth) continue;
    // A new colour image may come with the last depth image again.
    const uint64_t color_number = color ? color.get_frame_number() : 0;
    const bool repeats =
        last && last->first == depth.get_frame_number() && last->second != color_number;
    last = {depth.get_frame_number(), color_number};
    if (!repeats) inbox.deliver(arrival_of(depth, color, unit));
  }
}

}  // namespace

Feed realsense_feed(std::string_view camera) {
  return [request = parse_request(camera)](Inbox& inbox, const std::stop_token& stop) {
    try {
      stream(request, inbox, stop);
    } catch (const rs2::error& error) {
      fail("librealsense fails ({}); check the cable, and that no other program has the camera",
           error.what());
    }
  };
}

}  // namespace depthscope::live

#else

depthscope::live::Feed depthscope::live::realsense_feed(std::string_view /*camera*/) {
  fail("this build has no librealsense; install it and build again, or open a .bag recording");
}

#endif
