#include <algorithm>
#include <array>
#include <cmath>

#include "core/text.h"
#include "io/pairing.h"
#include "io/support/lines.h"
#include "io/video/kinect_calibration.h"
#include "io/video/video.h"

namespace depthscope {
namespace {

const VideoTrack* find_video(const VideoIndex& index, std::string_view name) {
  const auto found = std::ranges::find(
      index.videos, name, [](const VideoTrack& video) { return lower_case(video.name); });
  return found == index.videos.end() ? nullptr : &*found;
}

class DepthVideo {
 public:
  explicit DepthVideo(const Path& path) : path_(path), file_(path, recording_) {}

  Recording open() {
    const VideoTrack& depth = add_depth();
    const VideoTrack *infrared = find_video(index_, "ir"), *color = find_video(index_, "color");
    for (const VideoTrack& video : index_.videos) {
      if (&video == &depth || &video == infrared || &video == color) continue;
      if (color == nullptr && !file_.is_from_kinect())
        color = &video;
      else
        warn(fmt::format("its video {} is not used", &video - index_.videos.data()));
    }
    if (color != nullptr) add("color", [&] { return file_.color(*color); });
    // The depth sensor takes it, so it needs no camera of its own.
    if (infrared != nullptr)
      add("infrared", [&] { return file_.measurements(*infrared, "infrared"); });
    if (file_.is_from_kinect()) {
      recording_.rules.scale = 0.001;
      recording_.unit_origin = "the Azure Kinect format";
    } else {
      take_stated_rate(depth);
    }
    take_device_time();
    try {
      calibrate(depth, recording_.find("color") ? color : nullptr);
    } catch (const Error& error) {
      warn(fmt::format("its calibration is not used: {}", error.what()));
    }
    file_.warn_if_cut_off(recording_.depth.stamps_ns.size());
    return std::move(recording_);
  }

 private:
  void warn(const std::string& text) {
    recording_.warnings.push_back(path_.string() + ": " + text);
  }
  [[nodiscard]] std::string tag(const char* name) const {
    const auto found = index_.tags.find(name);
    return found == index_.tags.end() ? "" : found->second;
  }

  // The one that is named so, else the first that can be depth.
  const VideoTrack& add_depth() {
    const VideoTrack* named = find_video(index_, "depth");
    if (named == nullptr && file_.is_from_kinect())
      fail("has no track named DEPTH; use an Azure Kinect or Orbbec recording made with depth on");
    for (const VideoTrack& video : index_.videos) {
      if (named != nullptr && &video != named) continue;
      const bool is_last = named != nullptr || &video == &index_.videos.back();
      try {
        recording_.depth = file_.measurements(video, "depth");
        if (is_last || (!recording_.depth.stamps_ns.empty() &&
                        recording_.depth.read(0).pixels.format.sample == Sample::u16))
          return video;
      } catch (const Error&) {
        if (is_last) throw;
      }
    }
    return index_.videos.back();
  }

  void add(const std::string& stream, const std::function<Track()>& make) {
    add_if_readable(recording_, stream, [&] { return in_file(path_.string(), make); });
  }

  // Matroska's times are usually whole milliseconds, which would make 30 a second 30.3.
  void take_stated_rate(const VideoTrack& depth) {
    const int64_t measured = typical_period_ns(recording_.depth.stamps_ns);
    if (depth.period_ns <= 0 || std::abs(depth.period_ns - measured) > 1'000'000) return;
    recording_.fps = std::max(0.001, std::round(1e12 / depth.period_ns) / 1000);
    recording_.rate = {false, "the video"};
  }

  void take_device_time() {
    constexpr int64_t limit = 2'000'000'000'000'000'000;
    const int64_t start =
        std::clamp<int64_t>(to_integer(tag("K4A_START_OFFSET_NS")).value_or(0), 0, limit);
    for (int64_t& stamp : recording_.depth.stamps_ns) stamp += start;
    for (auto& [name, track] : recording_.others)
      for (int64_t& stamp : track.stamps_ns) stamp += start;
  }

  void calibrate(const VideoTrack& depth, const VideoTrack* color) {
    const std::string tagged = tag("K4A_CALIBRATION_FILE");
    const auto attached = index_.attachments.find(tagged.empty() ? "calibration.json" : tagged);
    if (attached == index_.attachments.end()) return;
    const KinectCalibration calibration(attached->second);
    const Camera depth_camera = calibration.depth_camera(checked_size(depth.width, depth.height));
    if (color != nullptr)
      recording_.find("color")->camera =
          calibration.color_camera(checked_size(color->width, color->height));
    recording_.depth.camera = depth_camera;
    recording_.intrinsics_origin = "the attached calibration";
  }

  Path path_;
  Recording recording_{.format = extension_of(path_.native()) == ".mkv" ? "mkv" : "video"};
  VideoFile file_;
  const VideoIndex& index_ = file_.index();
};

}  // namespace

bool has_video_extension(std::string_view path) {
  constexpr std::array known{".mkv", ".mp4", ".mov", ".m4v", ".webm", ".avi"};
  return std::ranges::find(known, extension_of(path)) != known.end();
}

Recording open_video(const Path& path) {
  return in_file(path.string(), [&] { return DepthVideo(path).open(); });
}

Track color_video(const Path& path, Recording& recording, HiddenFrames hidden) {
  return in_file(path.string(), [&] {
    const VideoFile file(path, recording, hidden);
    const VideoTrack* named = find_video(file.index(), "color");
    Track track = file.color(named != nullptr ? *named : file.index().videos[0]);
    if (track.stamps_ns.empty()) fail_damaged("it holds no whole frame");
    file.warn_if_cut_off(track.stamps_ns.size());
    return track;
  });
}

}  // namespace depthscope
