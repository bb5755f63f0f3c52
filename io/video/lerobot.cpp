#include <glob.h>

#include <algorithm>
#include <cmath>
#include <list>
#include <mutex>

#include "core/text.h"
#include "io/pairing.h"
#include "io/support/document.h"
#include "io/support/lines.h"
#include "io/video/video.h"

namespace depthscope {
namespace {

constexpr const char* lerobot_info = "meta/info.json";
constexpr int top_code = 4095;

// One stream's files, end to end. Only a few are open at a time, as each keeps decoded pictures.
class JoinedVideos {
 public:
  JoinedVideos(std::vector<Path> files, bool is_depth, Recording& recording)
      : files_(std::move(files)), is_depth_(is_depth) {
    for (size_t i = 0; i < files_.size(); ++i)
      starts_.push_back(starts_.back() + in_file(files_[i].string(), [&] {
                                           return open(i, recording);
                                         }).stamps_ns.size());
  }

  [[nodiscard]] size_t frames() const { return starts_.back(); }
  [[nodiscard]] std::string name(size_t frame) const {
    return fmt::format("{}, frame {}", files_[file_of(frame)].string(),
                       frame - starts_[file_of(frame)]);
  }

  Image read(size_t frame) {
    constexpr size_t most_open = 3;
    const size_t file = file_of(frame);
    std::unique_lock lock(mutex_);
    const auto found = std::ranges::find(open_, file, &OpenFile::first);
    if (found != open_.end()) {
      open_.splice(open_.begin(), open_, found);
    } else {
      Recording said_already;
      open_.emplace_front(file, std::make_shared<Track>(open(file, said_already)));
      if (open_.size() > most_open) open_.pop_back();
    }
    const std::shared_ptr<const Track> track = open_.front().second;
    lock.unlock();
    if (frame - starts_[file] >= track->stamps_ns.size())
      fail_damaged("it has shrunk since it was opened");
    return track->read(frame - starts_[file]);
  }

 private:
  using OpenFile = std::pair<size_t, std::shared_ptr<const Track>>;

  [[nodiscard]] size_t file_of(size_t frame) const {
    return std::ranges::upper_bound(starts_, frame) - starts_.begin() - 1;
  }

  Track open(size_t index, Recording& recording) const {
    const VideoFile file(files_[index], recording);
    const VideoTrack& video = file.index().videos[0];
    Track track = is_depth_ ? file.measurements(video, "depth") : file.color(video);
    file.warn_if_cut_off(track.stamps_ns.size());
    return track;
  }

  const std::vector<Path> files_;
  const bool is_depth_;
  std::vector<size_t> starts_{0};
  std::mutex mutex_;
  std::list<OpenFile> open_;  // the one used last is first
};

// Holes, and all that lay outside the range, were stored as its ends.
std::vector<float> metres_of_codes(const Node& info) {
  const auto number = [&](const char* key, double usual) {
    return info[key] ? info[key].as_number() : usual;
  };
  const double low = number("video.depth_min", 0.01), high = number("video.depth_max", 10);
  const double shift = number("video.shift", 3.5);
  const bool is_log = !info["video.use_log"] || info["video.use_log"].as_boolean();
  if (!(low < high && std::abs(low) < 1e9 && high < 1e9) || (is_log && !(low + shift > 0)))
    info.refuse("has no range of depth; correct video.depth_min, video.depth_max or video.shift");
  std::vector<float> metres(top_code + 1);
  for (int code = 1; code < top_code; ++code) {
    const double t = static_cast<double>(code) / top_code;
    metres[code] = static_cast<float>(
        is_log ? (low + shift) * std::pow((high + shift) / (low + shift), t) - shift
               : std::lerp(low, high, t));
  }
  return metres;
}

Image decoded_codes(const Image& codes, const std::vector<float>& metres) {
  if (codes.white != top_code)
    fail("is not 12-bit, as LeRobot's depth is; use the data set's own video");
  NewImage image(codes.pixels.size, Sample::f32, Channels::grey);
  for (size_t i = 0; i < image.pixels.size.area(); ++i)
    image.row<float>(0)[i] = metres[load<uint16_t>(codes.pixels.data + 2 * i) & top_code];
  return image;
}

bool is_depth_feature(const Node& feature) {
  return std::ranges::any_of(
      std::array{"is_depth_map", "video.is_depth_map"},
      [&](const char* key) { return feature["info"][key] && feature["info"][key].as_boolean(); });
}

// "top" for "observation.images.top_depth" and "observation.images.top".
std::string camera_of_feature(const std::string& key) {
  std::string name;
  for (const std::string_view word : split(key, "._-/")) {
    constexpr std::string_view plain[] = {"observation", "image", "images", "depth",
                                          "depths",      "rgb",   "color"};
    if (std::ranges::count(plain, lower_case(word)) > 0) continue;
    name.append(name.empty() ? "" : "_").append(word);
  }
  return name;
}

class LeRobotSet {
 public:
  explicit LeRobotSet(const Path& folder) : folder_(folder), info_path_(folder / lerobot_info) {
    const std::string text = read_text(info_path_, size_t{4} << 20);
    info_ = in_file(info_path_.string(), [&] { return parse_json(text); });
  }

  // All of it, or the one video of depth. Empty where that is none of its depth.
  [[nodiscard]] std::vector<Recording> open(const Path& only_file) const {
    std::vector<Recording> cameras;
    for (const Node& feature : info_["features"].items) {
      if (!about_info([&] { return is_depth_feature(feature); })) continue;
      std::vector<Path> files = about_info([&] { return files_of(feature); });
      if (!only_file.empty()) {
        if (std::ranges::none_of(files,
                                 [&](const Path& file) { return is_same_file(file, only_file); }))
          continue;
        files = {only_file};
      }
      if (cameras.size() == max_cameras)
        fail("{}: has more than the limit of {} cameras", info_path_.string(), max_cameras);
      Recording& camera = cameras.emplace_back(open_depth(feature, std::move(files)));
      if (!only_file.empty()) continue;
      add_color(feature, camera);
      if (const Node& total = info_["total_frames"];
          total && total.number != camera.depth.stamps_ns.size())
        camera.warnings.push_back(fmt::format(
            "{}: announces {} frames, and the videos of {} hold {}", info_path_.string(),
            total.number, feature.key, camera.depth.stamps_ns.size()));
    }
    if (cameras.size() == 1) cameras[0].name.clear();
    if (cameras.size() > 1)
      cameras[0].warnings.push_back(
          fmt::format("{}: does not say where its cameras are, so they are all in one place; "
                      "--camera chooses one",
                      folder_.string()));
    return cameras;
  }

 private:
  template <class Action>
  [[nodiscard]] auto about_info(const Action& action) const -> decltype(action()) {
    return in_file(info_path_.string(), action);
  }

  [[nodiscard]] std::vector<Path> files_of(const Node& feature) const {
    static const std::string kinds[] = {"video", "image"};
    if (feature.require("dtype").as_choice(kinds) != 0)
      feature.refuse(
          "is stored inside Parquet files, which are not read; convert it to video with LeRobot");
    std::string pattern = without_wildcards(folder_.native()) + "/";
    for (std::string_view rest = info_.require("video_path").as_text(); !rest.empty();) {
      const size_t open = std::min(rest.find('{'), rest.size());
      pattern += without_wildcards(rest.substr(0, open));
      rest.remove_prefix(open);
      if (!rest.empty())
        pattern += rest.starts_with("{video_key") ? without_wildcards(feature.key) : "*";
      rest.remove_prefix(std::min(rest.find('}'), rest.size() - 1) + 1);
    }
    glob_t found{};
    const std::unique_ptr<glob_t, void (*)(glob_t*)> guard(&found, globfree);
    glob(pattern.c_str(), GLOB_NOSORT, nullptr, &found);
    std::vector<Path> files(found.gl_pathv, found.gl_pathv + found.gl_pathc);
    std::ranges::sort(files, {},
                      [](const Path& file) { return std::pair(file.native().size(), file); });
    if (files.empty())
      feature.refuse("has no video where 'video_path' says; fetch the data set's videos");
    return files;
  }

  static Track joined_track(std::vector<Path> files, bool is_depth, Recording& recording) {
    const auto videos = std::make_shared<JoinedVideos>(std::move(files), is_depth, recording);
    return {evenly_spaced_stamps(videos->frames(), *recording.fps),
            [videos](size_t index) { return videos->read(index); },
            [videos](size_t index) { return videos->name(index); }};
  }

  [[nodiscard]] Recording open_depth(const Node& feature, std::vector<Path> files) const {
    Recording recording{.format = "lerobot",
                        .rules = {.scale = 1},
                        .fps = about_info([&] { return info_.require("fps").as_frame_rate(); }),
                        .unit_origin = lerobot_info,
                        .rate = {false, lerobot_info},
                        .name = camera_of_feature(feature.key),
                        .is_numbered = true,
                        .inputs = {folder_, info_path_}};
    for (const char* key : {"video.depth_min", "video.depth_max"})
      if (!feature["info"][key])
        recording.warnings.push_back(fmt::format("{}: {} has no {}, so LeRobot's default is taken",
                                                 info_path_.string(), feature.key, key));
    recording.depth = joined_track(std::move(files), true, recording);
    recording.depth.read = [read = std::move(recording.depth.read),
                            metres = about_info([&] { return metres_of_codes(feature["info"]); })](
                               size_t index) { return decoded_codes(read(index), metres); };
    return recording;
  }

  // Streams are cut into files at different frames, so only whole ones can be paired.
  void add_color(const Node& depth, Recording& recording) const {
    for (const Node& feature : info_["features"].items) {
      if (feature["dtype"].text != "video" ||
          camera_of_feature(feature.key) != camera_of_feature(depth.key) ||
          about_info([&] { return is_depth_feature(feature); }))
        continue;
      add_if_readable(recording, "color", [&] {
        Track color = joined_track(about_info([&] { return files_of(feature); }), false, recording);
        if (color.stamps_ns.size() != recording.depth.stamps_ns.size())
          fail("{}: {} has {} and the depth {}; fetch all of both", folder_.string(), feature.key,
               counted(color.stamps_ns.size(), "frame"), recording.depth.stamps_ns.size());
        return color;
      });
      return;
    }
  }

  Path folder_, info_path_;
  Node info_;
};

bool has_lerobot_info(const Path& folder) {
  std::error_code ignored;
  return exists(folder / lerobot_info, ignored) &&
         (exists(folder / "videos", ignored) || exists(folder / "data", ignored));
}

}  // namespace

std::vector<Recording> open_lerobot(const Path& path) {
  if (has_video_extension(path.native())) {
    // It lies in videos/KEY/CHUNK/.
    const Path folder = (std::filesystem::absolute(path) / "../../../..").lexically_normal();
    return has_lerobot_info(folder) ? LeRobotSet(folder).open(path) : std::vector<Recording>();
  }
  const Path folder = path.filename() == "info.json" ? (path / "../..").lexically_normal() : path;
  if (!has_lerobot_info(folder)) return {};
  std::vector<Recording> cameras = LeRobotSet(folder).open({});
  if (cameras.empty())
    fail("{}: has no feature marked is_depth_map; choose a LeRobot data set with depth",
         (folder / lerobot_info).string());
  return cameras;
}

}  // namespace depthscope
