#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "core/text.h"
#include "io/image/yuv.h"
#include "io/pairing.h"
#include "io/support/document.h"
#include "io/support/lines.h"
#include "io/video/video.h"

namespace depthscope {
namespace {

// A planar YUV file.
struct Video {
  Path path;
  YuvLayout layout;
  bool has_chroma = true;

  [[nodiscard]] RawLayout luma() const {
    return {layout.size, layout.bits > 8 ? Sample::u16 : Sample::u8};
  }
  [[nodiscard]] size_t luma_bytes() const { return layout.u.offset; }
  [[nodiscard]] size_t frame_bytes() const { return has_chroma ? yuv_bytes(layout) : luma_bytes(); }
};

// Stored values are even steps of 1/z.
struct DepthRange {
  double near_m = 0, far_m = 0;
  bool zero_is_invalid = true;

  [[nodiscard]] std::vector<float> metres_table(int bits) const {
    std::vector<float> table(size_t{1} << bits);
    for (size_t raw = 0; raw < table.size(); ++raw) {
      const double v = static_cast<double>(raw) / (table.size() - 1);
      if (raw == 0 && (zero_is_invalid || std::isinf(far_m))) continue;
      table[raw] = static_cast<float>(
          std::isinf(far_m) ? near_m / v : far_m * near_m / (near_m + v * (far_m - near_m)));
    }
    return table;
  }
};

// To RVS a far limit of 1000 is infinity, and 0 is no reading unless the file denies it. To TMIV
// neither is so.
DepthRange read_range(const Node& camera, bool is_from_tmiv) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const Node &range = camera.require("Depth_range"), &has_holes = camera["HasInvalidDepth"];
  if (range.items.size() != 2) range.refuse("must be [near, far]");
  const double far = range.items[1].text == "inf" ? infinity : range.items[1].as_number();
  const DepthRange read{range.items[0].as_positive(), far >= 1000 && !is_from_tmiv ? infinity : far,
                        has_holes ? has_holes.as_boolean() : !is_from_tmiv};
  if (read.far_m <= read.near_m) range.refuse("must be [near, far], with near the smaller");
  return read;
}

// The file's axes are x forward, y left and z up. It turns by roll, then pitch, then yaw.
Pose read_pose(const Node& camera) {
  const std::vector<double> degrees = camera.require("Rotation").as_numbers(3, 3);
  const auto turn = [&](size_t angle) {
    const double radians = degrees[angle] * std::numbers::pi / 180;
    return std::pair(static_cast<float>(std::cos(radians)), static_cast<float>(std::sin(radians)));
  };
  const auto [cy, sy] = turn(0);
  const auto [cp, sp] = turn(1);
  const auto [cr, sr] = turn(2);
  Pose pose = Pose{{cy, -sy, 0}, {sy, cy, 0}, {0, 0, 1}} *
              Pose{{cp, 0, sp}, {0, 1, 0}, {-sp, 0, cp}} *
              Pose{{1, 0, 0}, {0, cr, -sr}, {0, sr, cr}};
  pose.translation = vec3_from(camera.require("Position").as_numbers(3, 3).data());
  const Pose to_our_axes{{0, -1, 0}, {0, 0, -1}, {1, 0, 0}};
  return to_our_axes * pose * to_our_axes.inverse();
}

// The principal point is measured from the image's corner, not from the first pixel's centre.
Camera read_lens(const Node& camera) {
  const std::vector<double> focal = camera.require("Focal").as_numbers(2, 2);
  const std::vector<double> centre = camera.require("Principle_point").as_numbers(2, 2);
  return pinhole_camera(camera.require("Resolution").as_size(), focal[0], focal[1], centre[0] - 0.5,
                        centre[1] - 0.5);
}

Video read_video(const Node& camera, const Path& path, const char* bits_key,
                 const char* space_key) {
  static const std::string spaces[] = {"YUV420", "YUV400", "YUV444"};
  const size_t space = camera[space_key] ? camera[space_key].as_choice(spaces) : 0;
  const int bits = static_cast<int>(camera.require(bits_key).as_integer(8, 16));
  // A wrong number of bits would scale every distance, and nothing else would show it.
  const std::string name = lower_case(stem_of(path.native()));
  const bool names_bits = name.size() > 2 && name.ends_with("le") &&
                          contains("0123456789", name.substr(name.size() - 3, 1));
  if (names_bits && !name.ends_with(fmt::format("{}le", bits)))
    camera[bits_key].refuse(fmt::format("is {}, unlike the name of {}; correct one of them", bits,
                                        path.filename().string()));
  const Size pixels_per_chroma = space == 2 ? Size{1, 1} : Size{2, 2};
  Video video{path, planar_layout(camera.require("Resolution").as_size(), pixels_per_chroma, bits),
              space != 1};
  video.layout.is_bt709 = true;
  return video;
}

// "v0_depth_1920x1080_yuv420p16le.yuv", unless the camera names its file. Empty when there is none.
Path find_video(const Node& camera, const Listing& listing, const char* key,
                std::string_view word) {
  if (camera[key]) return listing.folder / camera[key].as_text();
  const std::string prefix = lower_case(camera.require("Name").as_text()) + "_" + std::string(word);
  std::vector<std::string> found;
  for (const std::string& name : listing.files)
    if (extension_of(name) == ".yuv" && lower_case(name).starts_with(prefix)) found.push_back(name);
  if (found.size() > 1) {
    const Size size = camera.require("Resolution").as_size();
    const std::string sides = fmt::format("_{}x{}", size.width, size.height);
    std::erase_if(found, [&](const std::string& name) { return !contains(name, sides); });
    if (found.size() != 1)
      fail("several files start with {}; keep one, or name it with \"{}\"", prefix, key);
  }
  return found.empty() ? Path() : listing.folder / found[0];
}

Track video_track(const Video& video, size_t bytes_read, Recording& recording,
                  std::function<Image(const Blob&)> decode) {
  const std::string name = video.path;
  const auto file = in_file(name, [&] { return std::make_shared<const File>(video.path); });
  const size_t stride = video.frame_bytes(), frames = file->size() / stride;
  if (frames == 0)
    fail("{}: is shorter than one frame of {} bytes; check its resolution and bit depth", name,
         stride);
  if (file->size() % stride != 0)
    recording.warnings.push_back(
        fmt::format("{}: is cut off part of the way through frame {}, or its resolution or colour "
                    "space is wrong",
                    name, frames));
  recording.inputs.push_back(video.path);
  return {evenly_spaced_stamps(frames, *recording.fps),
          [=, decode = std::move(decode)](size_t index) {
            return decode(file->read(index * stride, bytes_read));
          },
          [name](size_t index) { return fmt::format("{}, frame {}", name, index); }};
}

Image depth_in_metres(const Image& stored, const std::vector<float>& table) {
  NewImage image(stored.pixels.size, Sample::f32, Channels::grey);
  const bool is_wide = stored.pixels.format.sample == Sample::u16;
  const std::byte* in = stored.pixels.data;
  for (size_t i = 0; i < image.pixels.size.area(); ++i) {
    const size_t raw = is_wide ? load<uint16_t>(in + 2 * i) : load<uint8_t>(in + i);
    if (raw >= table.size())
      fail("holds the value {}, which has more bits than BitDepthDepth says; correct that", raw);
    image.row<float>(0)[i] = table[raw];
  }
  return image;
}

void add_tracks(const Node& camera, const Path& depth_path, const Path& color_path,
                bool is_from_tmiv, Recording& recording) {
  const Video depth = read_video(camera, depth_path, "BitDepthDepth", "DepthColorSpace");
  recording.depth = video_track(
      depth, depth.luma_bytes(), recording,
      [luma = depth.luma(),
       table = read_range(camera, is_from_tmiv).metres_table(depth.layout.bits)](
          const Blob& frame) { return depth_in_metres(raw_image(frame, luma), table); });
  recording.depth.camera = read_lens(camera);
  if (color_path.empty()) return;
  const Video color = read_video(camera, color_path, "BitDepthColor", "ColorSpace");
  if (!color.has_chroma) camera["ColorSpace"].refuse("must be YUV420 or YUV444");
  recording.others["color"] = video_track(
      color, color.frame_bytes(), recording,
      [layout = color.layout](const Blob& frame) { return decode_yuv(frame.bytes, layout); });
}

std::vector<Recording> open_cameras_in(const Node& root, const Path& path) {
  if (root["cameras"].type != Node::Type::list)
    fail("has no list of \"cameras\", as an MPEG camera file does; name the recording itself");
  const std::string origin = path.filename();
  Recording common{
      .format = "miv", .fps = default_fps, .rate = {true, "assumed"}, .inputs = {path}};
  if (const Node& is_metric = root["lengthsInMeters"]; !is_metric || is_metric.as_boolean())
    common.rules.scale = 1;
  common.unit_origin = common.intrinsics_origin = origin;
  if (const Node& rate = root["Fps"]) {
    common.fps = rate.as_frame_rate();
    common.rate = {false, origin};
  }
  // TMIV writes these keys, and RVS does not know them.
  const bool is_from_tmiv = root["lengthsInMeters"] || root["sourceCameraNames"];
  const Listing listing(folder_of(path));
  std::vector<Recording> recordings;
  size_t spherical = 0, without_files = 0;
  for (const Node& camera : root["cameras"].items) {
    const Path depth = find_video(camera, listing, "NameDepth", "depth");
    if (camera.require("Projection").as_text() != "Perspective") {
      ++spherical;
    } else if (depth.empty()) {
      without_files += camera["Name"].text == "viewport" ? 0 : 1;  // which is only rendered to
    } else {
      if (recordings.size() == max_cameras)
        fail("has more than the limit of {} cameras; split the rig", max_cameras);
      Recording& recording = recordings.emplace_back(common);
      recording.name = camera.require("Name").as_text();
      recording.pose = read_pose(camera);
      add_tracks(camera, depth, find_video(camera, listing, "NameColor", "texture"), is_from_tmiv,
                 recording);
    }
  }
  if (recordings.empty() && spherical > without_files)
    fail("its cameras are equirectangular, and only perspective ones are read; render such views");
  if (recordings.empty())
    fail("no camera has a file like NAME_depth_*.yuv beside it; put the YUV files in its folder");
  if (spherical + without_files > 0)
    recordings[0].warnings.push_back(
        fmt::format("{}: leaves out {} with no NAME_depth_*.yuv and {} not perspective",
                    path.string(), counted(without_files, "camera"), spherical));
  return recordings;
}

}  // namespace

std::vector<Recording> open_immersive_video(const Path& path) {
  const std::string text = read_text(path, size_t{4} << 20);
  return in_file(path.string(), [&] { return open_cameras_in(parse_json(text), path); });
}

}  // namespace depthscope
