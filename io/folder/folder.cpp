#include "io/folder/folder.h"

#include "core/text.h"
#include "io/folder/color_video.h"
#include "io/folder/offers.h"
#include "io/folder/unused.h"
#include "io/poses/attach.h"
#include "io/support/lines.h"

namespace depthscope {
namespace {

void refuse_folder_of_recordings(const Path& folder) {
  constexpr size_t most_named = 10;
  const std::vector<Path> offered = offered_recordings(folder);
  if (offered.empty()) return;
  std::vector<std::string> names(offered.begin(),
                                 offered.begin() + std::min(offered.size(), most_named));
  if (offered.size() > most_named)
    names.push_back(fmt::format("one of {} more", offered.size() - most_named));
  fail("{}: is a folder of recordings; open {}", folder.string(), list_choices(names));
}

Recording open_lone_camera(const Listing& listing, Files& accounted) {
  if (!listing.find_file({"depth.txt"}).empty()) return open_tum(listing, accounted);
  if (is_stray_scan(listing)) return open_stray_scan(listing, accounted);
  Recording recording = open_streams(find_streams(listing), accounted);
  if (recording.find("color") == nullptr) ColorVideo(listing, accounted).give_in_order(recording);
  find_intrinsics(listing, recording);
  return recording;
}

}  // namespace

Recording open_streams(FoundStreams found, Files& accounted) {
  const Sequences& all = found.sequences;
  for (const Files* files : std::initializer_list<const Files*>{
           &all.depth, &all.color, &all.mask, &all.infrared, &all.confidence, &found.warned_of})
    accounted.insert(accounted.end(), files->begin(), files->end());
  Recording recording = open_sequences(std::move(found.sequences));
  recording.warnings.insert(recording.warnings.begin(), found.warnings.begin(),
                            found.warnings.end());
  return recording;
}

std::vector<Recording> open_folder(const Path& path, const SourceOptions& options) {
  const Listing listing(path);
  refuse_folder_of_recordings(path);
  Files accounted;
  std::vector<Recording> recordings = open_bop_scene(listing, accounted);
  if (recordings.empty()) recordings.push_back(open_lone_camera(listing, accounted));
  for (Recording& recording : recordings) recording.inputs.push_back(path);
  Recording& first = recordings[0];
  warn_of_unused_images(listing, std::move(accounted), first);
  if (options.poses.empty() && !first.world_pose) find_poses(listing, first);
  return recordings;
}

Recording open_single_image(const Path& path, const SourceOptions& options) {
  const Listing neighbours(folder_of(path));
  Recording recording = open_sequences({.depth = {path.string()}});
  recording.format = "image";
  recording.is_numbered = false;  // it need not be the first of its clip
  find_intrinsics(neighbours, recording);
  if (options.poses.empty()) find_poses(neighbours, recording);
  return recording;
}

}  // namespace depthscope
