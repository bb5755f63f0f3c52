#include <algorithm>

#include "core/text.h"
#include "io/image/yuv.h"
#include "io/support/lines.h"
#include "io/video/kinect_calibration.h"
#include "io/video/matroska.h"
#include "io/video/video.h"

namespace depthscope {
namespace {

using Decoder = std::function<Image(const Blob&)>;

constexpr const char* packed_note =
    "is compressed or encrypted by the container; remux it with `mkvmerge --compression -1:none`";

Size size_of(const MatroskaTrack& video) { return checked_size(video.width, video.height); }

Decoder raw_decoder(const RawLayout& layout) {
  return [layout](const Blob& frame) { return raw_image(frame, layout); };
}

Decoder yuv_decoder(const YuvLayout& layout) {
  return [layout](const Blob& frame) { return decode_yuv(frame.bytes, layout); };
}

// Depth or infrared. Early recorders marked little-endian images as YUY2. Trimming with FFmpeg
// loses the mark.
Decoder grey_decoder(const MatroskaTrack& video, bool is_from_kinect, const char* noun) {
  if (video.is_packed) fail("its {} {}", noun, packed_note);
  const bool is_big_endian =
      video.format == "b16g" || (is_from_kinect && video.format == "rawvideo");
  if (!is_big_endian && video.format != "Y16 " && video.format != "YUY2")
    fail("its {} is stored as {}, not as raw 16-bit images; use the camera's own recording", noun,
         video.format);
  return raw_decoder({.size = size_of(video), .is_big_endian = is_big_endian});
}

// Empty for a format that is not read.
Decoder color_decoder(const MatroskaTrack& video) {
  const Size size = size_of(video);
  if (video.format == "MJPG") return [](const Blob& frame) { return decode_jpeg(frame.bytes); };
  if (video.format == "BGRA") return raw_decoder({size, Sample::u8, Channels::bgra});
  if (video.format == "NV12") return yuv_decoder(nv12_layout(size));
  if (video.format == "YUY2")
    return yuv_decoder(packed_422_layout(size, 2 * round_up(size.width, 2)));
  return {};
}

MatroskaTrack* find_video(MatroskaIndex& index, std::string_view name) {
  const auto found = std::ranges::find(
      index.videos, name, [](const MatroskaTrack& video) { return lower_case(video.name); });
  return found == index.videos.end() ? nullptr : &*found;
}

class KinectFile {
 public:
  explicit KinectFile(const Path& path)
      : path_(path), file_(std::make_shared<const File>(path)), index_(index_matroska(*file_)) {}

  Recording open() {
    MatroskaTrack *depth = find_video(index_, "depth"), *color = find_video(index_, "color");
    if (depth == nullptr)
      fail("has no track named DEPTH; use an Azure Kinect or Orbbec recording made with depth on");
    const bool is_from_kinect = index_.tags.contains("K4A_DEPTH_MODE");
    recording_.depth = track_of(*depth, grey_decoder(*depth, is_from_kinect, "depth"), "depth");
    if (color != nullptr) add_color(*color);
    if (MatroskaTrack* infrared = find_video(index_, "ir")) add_infrared(*infrared, is_from_kinect);
    if (is_from_kinect) {
      recording_.rules.scale = 0.001;
      recording_.unit_origin = "the Azure Kinect format";
    }
    try {
      calibrate(*depth, recording_.find("color") ? color : nullptr);
    } catch (const Error& error) {
      warn(fmt::format("its calibration is not used: {}", error.what()));
    }
    if (index_.damaged_at)
      warn(
          fmt::format("is damaged at byte {}; frames there are left out, and later ones renumbered",
                      *index_.damaged_at));
    if (index_.is_cut_off)
      warn(fmt::format("the recording is cut off or was not closed; it has {}",
                       counted(depth->stamps_ns.size(), "whole frame")));
    return std::move(recording_);
  }

 private:
  void warn(const std::string& text) {
    recording_.warnings.push_back(path_.string() + ": " + text);
  }

  Track track_of(MatroskaTrack& video, const Decoder& decode, const char* noun) {
    constexpr int64_t limit = 2'000'000'000'000'000'000;
    const int64_t start =
        std::clamp<int64_t>(to_integer(index_.tags["K4A_START_OFFSET_NS"]).value_or(0), 0, limit);
    Track track{video.stamps_ns};
    for (int64_t& stamp : track.stamps_ns) stamp += start;
    track.read = [file = file_, blocks = std::move(video.blocks), decode](size_t index) {
      return decode(read_frame(*file, blocks[index]));
    };
    track.name = [path = path_.string(), noun](size_t index) {
      return fmt::format("{}, {} image {}", path, noun, index);
    };
    return track;
  }

  void add_color(MatroskaTrack& video) {
    if (video.is_packed)
      warn(fmt::format("its colour {}", packed_note));
    else if (const Decoder decode = color_decoder(video))
      recording_.others["color"] = track_of(video, decode, "colour");
    else
      warn(fmt::format("its colour is {}, which is not read; record it as MJPEG", video.format));
  }

  // The depth sensor takes it, so it needs no camera of its own.
  void add_infrared(MatroskaTrack& video, bool is_from_kinect) {
    add_if_readable(recording_, "infrared", [&] {
      return in_file(path_.string(), [&] {
        return track_of(video, grey_decoder(video, is_from_kinect, "infrared"), "infrared");
      });
    });
  }

  void calibrate(const MatroskaTrack& depth, const MatroskaTrack* color) {
    const std::string& tagged = index_.tags["K4A_CALIBRATION_FILE"];
    const auto attached = index_.attachments.find(tagged.empty() ? "calibration.json" : tagged);
    if (attached == index_.attachments.end()) return;
    const KinectCalibration calibration(attached->second);
    const Camera depth_camera = calibration.depth_camera(size_of(depth));
    if (color != nullptr)
      recording_.find("color")->camera = calibration.color_camera(size_of(*color));
    recording_.depth.camera = depth_camera;
    recording_.intrinsics_origin = "the attached calibration";
  }

  Path path_;
  std::shared_ptr<const File> file_;
  MatroskaIndex index_;
  Recording recording_{.format = "mkv", .inputs = {path_}};
};

}  // namespace

Recording open_kinect(const Path& path) {
  return in_file(path.string(), [&] { return KinectFile(path).open(); });
}

}  // namespace depthscope
