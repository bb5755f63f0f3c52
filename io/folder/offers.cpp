#include "io/folder/offers.h"

#include <algorithm>
#include <deque>

#include "io/description.h"
#include "io/folder/folder.h"
#include "io/folder/series.h"
#include "io/folder/streams.h"
#include "io/ros/open_bag.h"
#include "io/support/lines.h"
#include "io/video/video.h"

namespace depthscope {
namespace {

bool is_recording_folder(const Listing& listing) {
  try {
    std::error_code ignored;
    return !listing.find_file({folder_description_name, "depth.txt"}).empty() ||
           exists(listing.folder / "meta/info.json", ignored) || ros::is_bag(listing.folder) ||
           holds_depth_images(listing);
  } catch (const Error&) {
    return false;
  }
}

bool describes_cameras(const Path& file) {
  try {
    return contains(read_text(file, size_t{1} << 20), "[[camera]]");
  } catch (const Error&) {
    return false;
  }
}

bool is_recording_file(const Listing& listing, const std::string& name) {
  const std::string kind = extension_of(name);
  if (kind == ".toml") return describes_cameras(listing.folder / name);
  if (kind == ".raw") return !snapshot_named_by(listing.folder / name).empty();
  if (has_video_extension(name) && role_named_by(stem_of(name)) == StreamRole::depth) return true;
  return kind == ".bag" || kind == ".mcap" || kind == ".db3" || kind == ".mkv" || kind == ".sens";
}

}  // namespace

std::vector<Path> offered_recordings(const Path& folder) {
  constexpr int most_levels = 3;
  constexpr size_t most_folders = 500;
  std::vector<Path> found;
  std::deque<std::pair<Path, int>> waiting{{folder, 0}};
  for (size_t seen = 0; seen < most_folders && !waiting.empty(); ++seen) {
    const auto [path, level] = std::move(waiting.front());
    waiting.pop_front();
    const std::optional<Listing> listing = try_listing(path);
    if (!listing) continue;
    if (is_recording_folder(*listing)) {
      if (level > 0) found.push_back(path);
      continue;
    }
    for (const std::string& name : listing->files)
      if (is_recording_file(*listing, name)) found.push_back(path / name);
    for (const std::string& name : listing->folders)
      if (level < most_levels && waiting.size() < most_folders)
        waiting.emplace_back(path / name, level + 1);
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace depthscope
