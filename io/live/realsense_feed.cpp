#include "io/live/feed.h"

#ifdef DEPTHSCOPE_HAS_REALSENSE

#include <algorithm>
#include <cmath>
#include <librealsense2/rs.hpp>
#include <set>
#include <utility>

#include "io/ros/images.h"
#include "io/support/lines.h"

namespace depthscope::live {
namespace {

struct Request {
  std::string serial, file;
  int width = 0, height = 0, fps = 0;  // 0 leaves the choice to the SDK
  bool wants_infrared = true, wants_confidence = true;
};

// A stream beside the depth.
struct SideStream {
  const char* name;
  rs2_stream type;
  int index;  // -1 for any
  rs2_format format;
  Sample sample = Sample::u8;
  Channels channels = Channels::grey;
  int fps = 0;  // 0 is that of the request
};

// The first of each name that the camera offers is taken. Of a stereo pair, infrared 1 is the left
// imager, which the depth is seen from.
constexpr SideStream side_streams[] = {
    {"color", RS2_STREAM_COLOR, -1, RS2_FORMAT_RGB8, Sample::u8, Channels::rgb},
    {"infrared", RS2_STREAM_INFRARED, 1, RS2_FORMAT_Y8},
    {"infrared", RS2_STREAM_INFRARED, -1, RS2_FORMAT_Y8},
    {"confidence", RS2_STREAM_CONFIDENCE, -1, RS2_FORMAT_RAW8},
};
using SideStreams = std::vector<SideStream>;

// FILE.bag or a serial number, and WxH@FPS, either of them optional, with a comma between.
Request parse_request(std::string_view text) {
  Request request;
  for (const std::string_view file : {text, text.substr(0, text.rfind(','))}) {
    if (extension_of(file) != ".bag") continue;
    request.file = file;
    const File readable(request.file);
    text.remove_prefix(file.size());
    break;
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

rs2::config config_for(const Request& request, const SideStreams& sides) {
  rs2::config config;
  if (!request.file.empty()) config.enable_device_from_file(request.file);
  if (!request.serial.empty()) config.enable_device(request.serial);
  config.enable_stream(RS2_STREAM_DEPTH, request.width, request.height, RS2_FORMAT_Z16,
                       request.fps);
  for (const SideStream& side : sides) {
    const bool is_color = side.type == RS2_STREAM_COLOR;  // the others share the depth's sensor
    config.enable_stream(side.type, side.index, is_color ? 0 : request.width,
                         is_color ? 0 : request.height, side.format,
                         side.fps > 0 ? side.fps : request.fps);
  }
  return config;
}

// Nearest to the depth's first, and of two as near, the faster.
std::vector<int> color_rates(const Request& request, const rs2::pipeline& pipeline) {
  const rs2::pipeline_profile depth_alone = config_for(request, {}).resolve(pipeline);
  std::set<int, std::greater<>> offered;
  for (const rs2::sensor& sensor : depth_alone.get_device().query_sensors())
    for (const rs2::stream_profile& profile : sensor.get_stream_profiles())
      if (profile.stream_type() == RS2_STREAM_COLOR) offered.insert(profile.fps());
  std::vector<int> rates(offered.begin(), offered.end());
  const int wanted = depth_alone.get_stream(RS2_STREAM_DEPTH).fps();
  std::ranges::stable_sort(rates, {}, [&](int rate) { return std::abs(rate - wanted); });
  return rates;
}

// For colour that cannot be had as the depth is asked for.
void add_nearest_color(SideStream color, const Request& request, const rs2::pipeline& pipeline,
                       SideStreams& sides, std::vector<std::string>& warnings) {
  const std::vector<int> rates = color_rates(request, pipeline);
  for (const int rate : rates) {
    color.fps = rate;
    if (!config_for(request, {color}).can_resolve(pipeline)) continue;
    sides.push_back(color);
    warnings.push_back(fmt::format(
        "has no colour at the depth's rate, so colour comes at {} frames a second", rate));
    return;
  }
  if (!rates.empty())
    warnings.emplace_back(
        "offers no RGB colour beside this depth, so colour is left out; choose another mode");
}

SideStreams offered_sides(const Request& request, const rs2::pipeline& pipeline,
                          std::vector<std::string>& warnings) {
  SideStreams sides;
  for (const SideStream& side : side_streams) {
    if ((side.type == RS2_STREAM_INFRARED && !request.wants_infrared) ||
        (side.type == RS2_STREAM_CONFIDENCE && !request.wants_confidence) ||
        (!sides.empty() && sides.back().type == side.type))
      continue;
    sides.push_back(side);
    if (config_for(request, sides).can_resolve(pipeline)) continue;
    sides.pop_back();
    if (side.type == RS2_STREAM_COLOR) add_nearest_color(side, request, pipeline, sides, warnings);
  }
  return sides;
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

Arrival arrival_of(const rs2::depth_frame& depth, const rs2::frameset& frames,
                   const SideStreams& sides, float unit) {
  Arrival arrival{{.format = "realsense",
                   .rules = {.scale = ros::as_typed(unit)},
                   .fps = depth.get_profile().fps(),
                   .unit_origin = "the camera",
                   .intrinsics_origin = "the camera",
                   .rate = {false, "the camera"}},
                  stamp_of(depth)};
  Recording& recording = arrival.recording;
  recording.depth = copy_of(depth, Sample::u16, Channels::grey, arrival);
  for (const SideStream& side : sides) {
    const rs2::video_frame image = frames.first_or_default(side.type);
    if (!image) continue;
    Track& track = recording.others[side.name] =
        copy_of(image, side.sample, side.channels, arrival);
    track.stamps_ns = {stamp_of(image)};
    // The rotation is stored by columns.
    const auto [r, t] = image.get_profile().get_extrinsics_to(depth.get_profile());
    track.camera->to_rig = {
        {r[0], r[3], r[6]}, {r[1], r[4], r[7]}, {r[2], r[5], r[8]}, {t[0], t[1], t[2]}};
  }
  return arrival;
}

// `is_overloaded` is set while the camera has been asked for more than depth and colour, and has
// sent nothing. A USB 2 link may agree to more than it carries, so the next attempt asks for less.
void stream(Request request, bool& is_overloaded, Inbox& inbox, const std::stop_token& stop) {
  constexpr unsigned slice_ms = 100, patience_ms = 5000;
  rs2::pipeline pipeline;
  // Starting would wait a quarter of a minute for a camera to appear.
  if (!config_for(request, {}).can_resolve(pipeline))
    fail("no RealSense camera offers that; plug one in, or check the serial number and the mode");
  const bool asks_for_less = std::exchange(is_overloaded, false);
  std::vector<std::string> warnings;
  if (asks_for_less) {
    request.wants_infrared = request.wants_confidence = false;
    warnings.emplace_back(
        "sent nothing with its infrared on, so that is left out; use a USB 3 port and cable");
  }
  const SideStreams sides = offered_sides(request, pipeline, warnings);
  is_overloaded = !sides.empty() && sides.back().type != RS2_STREAM_COLOR;
  const auto sensor =
      pipeline.start(config_for(request, sides)).get_device().first<rs2::depth_sensor>();
  const float unit = sensor.get_depth_scale();

  std::vector<uint64_t> last;  // the numbers of the depth and of the others
  for (unsigned waited_ms = 0; !stop.stop_requested(); waited_ms += slice_ms) {
    if (waited_ms > patience_ms) fail("the camera has stopped sending; check its cable");
    rs2::frameset frames;
    if (!pipeline.try_wait_for_frames(&frames, slice_ms)) continue;
    waited_ms = 0;
    const rs2::depth_frame depth = frames.get_depth_frame();
    if (!depth) continue;
    is_overloaded = false;
    // A new colour image may come with the last depth image again.
    std::vector<uint64_t> numbers{depth.get_frame_number()};
    for (const SideStream& side : sides) {
      const rs2::frame image = frames.first_or_default(side.type);
      numbers.push_back(image ? image.get_frame_number() : 0);
    }
    const bool repeats = !last.empty() && last[0] == numbers[0] && last != numbers;
    last = std::move(numbers);
    if (repeats) continue;
    Arrival arrival = arrival_of(depth, frames, sides, unit);
    arrival.recording.warnings = warnings;
    inbox.deliver(std::move(arrival));
  }
}

}  // namespace

Feed realsense_feed(std::string_view camera, const SourceOptions& options) {
  Request request = parse_request(camera);
  request.wants_infrared = options.infrared_topic != "none";
  request.wants_confidence = options.confidence_topic != "none";
  return [request, is_overloaded = false](Inbox& inbox, const std::stop_token& stop) mutable {
    try {
      stream(request, is_overloaded, inbox, stop);
    } catch (const rs2::error& error) {
      fail("librealsense fails ({}); check the cable, and that no other program has the camera",
           error.what());
    }
  };
}

}  // namespace depthscope::live

#else

depthscope::live::Feed depthscope::live::realsense_feed(std::string_view /*camera*/,
                                                        const SourceOptions& /*options*/) {
  fail("this build has no librealsense; install it and build again, or open a .bag recording");
}

#endif
