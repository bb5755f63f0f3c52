#include "io/poses/attach.h"

#include <algorithm>
#include <map>

#include "io/folder/numbering.h"
#include "io/pairing.h"
#include "io/poses/pose_text.h"
#include "io/support/lines.h"

namespace depthscope {
namespace {

void forget_poses(Recording& recording) {
  recording.world_pose = nullptr;
  recording.poses_origin.clear();
  recording.poses_fault.clear();
  recording.poses_are_costly = recording.tracks_pose = false;
}

void ask_for_tracking(Recording& recording) {
  recording.tracks_pose = recording.poses_are_costly = true;
  recording.poses_origin = "tracking";
}

// Numbered frames start at 0 seconds. A trajectory that starts with the first one's stamp instead
// was timed by the files' numbers, as the stamps are.
int64_t shift_to(const Trajectory& trajectory, const Recording& recording) {
  const int64_t offset = recording.time_offset_ns;
  if (!recording.is_numbered || recording.depth.stamps_ns.empty()) return offset;
  const int64_t first = recording.depth.stamps_ns[0];
  const double apart_ns = 1.0 * trajectory.samples()[0].stamp_ns - first - offset;
  return std::abs(apart_ns) < 1e6 ? offset : offset - first;
}

// Returns the complaint about the first bad file, whose frame has no pose.
std::string read_pose_files(Files files, const std::string& origin, Recording& recording) {
  std::vector<std::optional<Pose>> poses(recording.depth.stamps_ns.size());
  const Files matched = files_by_image(recording.depth, std::move(files));
  if (std::ranges::all_of(matched, &std::string::empty)) return {};
  std::string fault;
  Files used;
  for (size_t i = 0; i < poses.size(); ++i) {
    if (matched[i].empty()) continue;
    try {
      poses[i] = read_pose_file(used.emplace_back(matched[i]));
    } catch (const Error& error) {
      if (fault.empty()) fault = error.what();
    }
  }
  add_inputs(used, recording.inputs);
  recording.world_pose = [poses = std::move(poses)](size_t image, int64_t /*stamp_ns*/) {
    return poses[image];
  };
  recording.poses_origin = origin;
  return fault;
}

// Beside the frames, "cam1_pose.txt" is not the pose of frame 1.
bool is_named_like_frames(const std::string& pattern, const std::string& depth_pattern) {
  return contains(pattern, "pose") &&
         std::ranges::all_of(split(pattern, "#_-. "), [&](std::string_view word) {
           return word == "pose" || word == "frame" || contains(depth_pattern, word);
         });
}

void find_pose_files(const Listing& listing, Recording& recording) {
  const Path own_folder = listing.find_folder({"pose", "poses"});
  const Listing folder = own_folder.empty() ? listing : Listing(own_folder);
  const std::string depth_pattern = name_pattern(recording.depth.name(0));
  std::map<std::string, Files> by_pattern;
  for (const std::string& name : folder.files) {
    if (extension_of(name) != ".txt") continue;
    const std::string pattern = name_pattern(name);
    if (contains(pattern, "#") &&
        (!own_folder.empty() || is_named_like_frames(pattern, depth_pattern)))
      by_pattern[pattern].push_back(folder.folder / name);
  }
  if (by_pattern.empty()) return;
  auto& [pattern, files] = *std::ranges::max_element(
      by_pattern, {}, [](const auto& series) { return series.second.size(); });
  const std::string origin = own_folder.filename() / (pattern + ".txt"), example = files[0];
  recording.poses_fault = read_pose_files(std::move(files), origin, recording);
  if (!recording.world_pose && recording.depth.stamps_ns.size() > 1)
    fail("{}: no file named like this has the number of a depth image; name both alike", example);
}

// A frame that the leader has no image for gets no pose, since poses may go by image.
void ride_with(const Recording& leader, Recording& follower) {
  const int64_t shift = follower.time_offset_ns - leader.time_offset_ns;
  const std::vector<int64_t>& led = leader.depth.stamps_ns;
  std::vector<int64_t> own = follower.depth.stamps_ns;
  for (int64_t& stamp : own) stamp += shift;
  const int64_t period = typical_period_ns(led);
  const int64_t reach = period > 0 ? period / 2 + 1 : static_cast<int64_t>(0.5e9 / default_fps);
  std::vector<std::optional<size_t>> images;
  for (const size_t nearest : nearest_stamps(own, led))
    images.push_back(std::abs(led[nearest] - own[images.size()]) <= reach ? std::optional(nearest)
                                                                          : std::nullopt);
  follower.world_pose = [shift, images = std::move(images), leader_pose = leader.world_pose,
                         to_leader = leader.pose.value_or(Pose{}).inverse() *
                                     follower.pose.value_or(Pose{})](size_t image, int64_t stamp) {
    const auto pose = images[image] ? leader_pose(*images[image], stamp + shift) : std::nullopt;
    return pose ? std::optional(*pose * to_leader) : std::nullopt;
  };
  follower.poses_origin = fmt::format("camera '{}'", leader.name);
  follower.poses_are_costly = leader.poses_are_costly;
}

}  // namespace

ChosenPoses::ChosenPoses(const std::string& choice, const Path& base)
    : is_chosen_(!choice.empty()), tracks_(choice == "track") {
  if (!is_chosen_ || tracks_ || choice == "none") return;
  file_ = base / choice;
  trajectory_ = std::make_shared<const Trajectory>(read_trajectory(file_));
}

void ChosenPoses::give_to(Recording& recording, int64_t later_offset_ns) const {
  if (is_chosen_) forget_poses(recording);
  if (tracks_) ask_for_tracking(recording);
  if (!trajectory_) return;
  recording.world_pose =
      [trajectory = trajectory_, shift = shift_to(*trajectory_, recording) + later_offset_ns](
          size_t /*image*/, int64_t stamp_ns) { return trajectory->at(stamp_ns + shift); };
  recording.poses_origin = file_.filename();
  recording.inputs.push_back(file_);
}

void use_pose_files(Files files, const std::string& origin, Recording& recording) {
  forget_poses(recording);
  const std::string fault = read_pose_files(std::move(files), origin, recording);
  if (!fault.empty()) throw Error(fault);
  if (!recording.world_pose)
    fail("no file of '{}' has the number of a depth image; name both alike", origin);
}

void find_poses(const Listing& listing, Recording& recording) {
  try {
    if (const Path truth = listing.find_file({"groundtruth.txt"}); !truth.empty())
      ChosenPoses(truth).give_to(recording);
    else
      find_pose_files(listing, recording);
  } catch (const Error& error) {
    recording.poses_fault = error.what();
  }
}

void share_poses(std::span<Recording* const> cameras) {
  if (!cameras.empty() && cameras[0]->tracks_pose)
    for (Recording* camera : cameras)
      if (!camera->world_pose) ask_for_tracking(*camera);
  const auto leader = std::ranges::find_if(cameras, [](const Recording* camera) {
    return camera->world_pose && !camera->depth.stamps_ns.empty();
  });
  if (leader == cameras.end()) return;
  for (Recording* camera : cameras)
    if (!camera->world_pose && !camera->tracks_pose && camera->poses_fault.empty())
      ride_with(**leader, *camera);
}

void choose_poses(const std::string& choice, std::span<Recording* const> cameras) {
  if (choice.empty()) return;
  for (Recording* camera : cameras) forget_poses(*camera);
  ChosenPoses(choice).give_to(*cameras[0]);
  share_poses(cameras);
}

}  // namespace depthscope
