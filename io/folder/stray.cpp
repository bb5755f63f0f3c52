#include <algorithm>
#include <cmath>

#include "io/folder/color_video.h"
#include "io/folder/folder.h"
#include "io/folder/numbering.h"
#include "io/folder/odometry.h"
#include "io/pairing.h"
#include "io/plausibility.h"
#include "io/support/lines.h"

namespace depthscope {
namespace {

using Odometry = std::map<int64_t, OdometryRow>;

// The frame's own row, else the last before it, else the first.
const Odometry::value_type& row_near(const Odometry& rows, int64_t frame) {
  const auto after = rows.upper_bound(frame);
  return *(after == rows.begin() ? after : std::prev(after));
}

// Frames that the table lacks go on at its usual rate. Times that do not rise are not used.
void stamp_by_odometry(const Odometry& rows, const Path& file, Recording& recording) {
  std::vector<int64_t> stated;
  for (const auto& [frame, row] : rows)
    if (row.stamp_ns) stated.push_back(*row.stamp_ns);
  const double period = typical_period_ns(stated);
  if (period == 0 && stated.size() < 2) return;
  const auto stamps_of_frames = [&](const Track& track) {
    std::vector<int64_t> stamps = frame_numbers(track);
    for (int64_t& stamp : stamps) {
      const auto& [frame, row] = row_near(rows, stamp);
      stamp = *row.stamp_ns + std::llround(std::clamp((stamp - frame) * period, -1e17, 1e17));
    }
    return stamps;
  };
  std::vector<int64_t> stamps = stamps_of_frames(recording.depth);
  if (std::ranges::adjacent_find(stamps, std::greater_equal()) != stamps.end()) {
    recording.warnings.push_back(fmt::format(
        "{}: its times do not rise with the frames' numbers, so they are not used", file.string()));
    return;
  }
  for (auto& [name, track] : recording.others) track.stamps_ns = stamps_of_frames(track);
  recording.depth.stamps_ns = std::move(stamps);
  recording.fps.reset();
  recording.rate = {false, file.filename()};
  recording.is_numbered = false;
}

void use_odometry(const Odometry& rows, const Path& file, Recording& recording) {
  stamp_by_odometry(rows, file, recording);
  std::vector<std::optional<Pose>> poses;
  std::vector<Camera> cameras;
  for (const int64_t number : frame_numbers(recording.depth)) {
    const auto& [frame, row] = row_near(rows, number);
    poses.push_back(frame == number ? row.pose : std::nullopt);
    if (row.camera) cameras.push_back(*row.camera);
  }
  recording.poses_origin = file.filename();
  recording.world_pose = [poses = std::move(poses)](size_t image, int64_t /*stamp_ns*/) {
    return poses[image];
  };
  if (cameras.size() < recording.depth.stamps_ns.size()) return;
  recording.intrinsics_origin = file.filename();
  recording.depth.camera = cameras[0];
  if (std::ranges::count(cameras, cameras[0]) < std::ssize(cameras))
    recording.depth.camera_at = [all = std::move(cameras)](size_t image) { return all[image]; };
}

// The app stamps its first frame before the video's start, so a copy that was encoded again lacks
// that one.
void pair_stray_video(const ColorVideo& video, const Odometry& rows, Recording& recording) {
  std::vector<int64_t> places = frame_numbers(recording.depth);
  const int64_t recorded = 1 + std::max(places.back(), rows.empty() ? 0 : rows.rbegin()->first);
  const bool lacks_first = video.frames() == recorded - 1 && !video.has_hidden_frames();
  if (video && video.frames() != recorded)
    recording.warnings.push_back(fmt::format(
        "{}: has {} where the scan has {}, and is taken to start at frame {}; check that the "
        "colour fits the depth",
        video.file().string(), counted(video.frames(), "frame"), recorded, lacks_first ? 1 : 0));
  if (lacks_first)
    for (int64_t& place : places) --place;
  video.give_to(recording, places);
}

// The lens is in the pixels of the video as it was recorded, which may since have been scaled down
// or removed.
void size_stray_lens(Recording& recording) {
  std::vector<Size> sizes;
  if (const Track* color = recording.find("color")) {
    try {
      sizes.push_back(color->read(0).pixels.size);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): reported when that frame is read
    }
  }
  sizes.insert(sizes.end(), {{1920, 1440}, {3840, 2880}, {1440, 1080}});
  Track& depth = recording.depth;
  const auto size =
      std::ranges::find_if(sizes, [&](Size one) { return is_centred_in(*depth.camera, one); });
  if (size == sizes.end()) return;
  depth.camera->size = *size;
  if (!depth.camera_at) return;
  depth.camera_at = [own = std::move(depth.camera_at), size = *size](size_t image) {
    Camera camera = own(image);
    camera.size = size;
    return camera;
  };
}

}  // namespace

// The app writes camera_matrix.csv last, so a scan that was cut off lacks it.
bool is_stray_scan(const Listing& listing) {
  const std::array parts{listing.find_folder({"confidence"}), listing.find_file({"rgb.mp4"}),
                         listing.find_file({"camera_matrix.csv"}),
                         listing.find_file({"odometry.csv"})};
  return !listing.find_folder({"depth"}).empty() && std::ranges::count(parts, Path()) <= 1;
}

Recording open_stray_scan(const Listing& listing, Files& accounted) {
  const ColorVideo video(listing, accounted);
  FoundStreams found = find_streams(listing);
  if (video) found.sequences.color.clear();  // frames saved from it may be numbered otherwise
  Recording recording = open_streams(std::move(found), accounted);
  recording.format = "stray";
  recording.rules.scale = 0.001;
  recording.unit_origin = "Stray Scanner";
  Odometry rows;
  if (const Path file = listing.find_file({"odometry.csv"}); !file.empty()) {
    recording.inputs.push_back(file);
    try {
      rows = read_odometry(file);
      use_odometry(rows, file, recording);
    } catch (const Error& error) {
      recording.poses_fault = error.what();
    }
  }
  pair_stray_video(video, rows, recording);
  if (const Path file = listing.find_file({"camera_matrix.csv"});
      !file.empty() && !recording.depth.camera) {
    recording.inputs.push_back(file);
    try {
      recording.depth.camera = read_camera_matrix(file);
      recording.intrinsics_origin = file.filename();
    } catch (const Error& error) {
      recording.warnings.push_back(
          fmt::format("{} (so it is not used as intrinsics)", error.what()));
    }
  }
  if (recording.depth.camera) size_stray_lens(recording);
  return recording;
}

}  // namespace depthscope
