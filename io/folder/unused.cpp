#include "io/folder/unused.h"

#include <algorithm>
#include <array>
#include <set>

#include "io/folder/numbering.h"
#include "io/folder/series.h"
#include "io/folder/streams.h"
#include "io/support/lines.h"
#include "io/video/video.h"

namespace depthscope {
namespace {

constexpr std::array unread_pictures{".bmp", ".webp", ".gif", ".heic", ".heif", ".avif", ".jxl",
                                     ".jp2", ".tga",  ".dng", ".hdr",  ".dpt",  ".pam"};
constexpr std::array unread_arrays{".mat", ".h5", ".hdf5", ".pkl", ".pt", ".ply", ".pcd"};
constexpr std::array dump_kinds{".raw", ".bin", ".dat", ".depth", ".yuv"};

bool is_of_kind(std::string_view file, std::span<const char* const> kinds) {
  return std::ranges::count(kinds, extension_of(file)) > 0;
}

// As paths from the folder.
Files files_in_and_below(const Listing& listing) {
  Files files = listing.files;
  for (const std::string& folder : listing.folders)
    if (const auto inside = try_listing(listing.folder / folder))
      for (const std::string& name : inside->files)
        files.push_back(fmt::format("{}/{}", folder, name));
  return files;
}

// One of each of the first few series.
std::string examples_of(const Files& files) {
  constexpr size_t most = 4;
  std::set<std::string> seen;
  std::string examples;
  for (const std::string& file : files) {
    if (!seen.insert(file.substr(0, file.rfind('/') + 1) + name_pattern(file)).second) continue;
    if (seen.size() > most) break;
    examples += examples.empty() ? "" : ", ";
    examples += file;
  }
  return (files.size() > seen.size() || seen.size() > most ? "such as " : "") + examples;
}

}  // namespace

void warn_of_unused_images(const Listing& listing, Files accounted, Recording& recording) {
  const std::string prefix = listing.folder / "";
  for (std::string& file : accounted) {
    if (file.starts_with(prefix)) file.erase(0, prefix.size());
    // A list may name its files in any way.
    if (contains(file, "./") || contains(file, "//")) file = Path(file).lexically_normal();
    std::error_code ignored;
    if (file.starts_with('/')) file = std::filesystem::proximate(file, listing.folder, ignored);
  }
  std::ranges::sort(accounted);
  Files unused, unread;
  for (std::string& file : files_in_and_below(listing)) {
    if (std::ranges::binary_search(accounted, file)) continue;
    if (has_image_extension(file) ||
        (has_video_extension(file) && role_named_by(stem_of(file)) != StreamRole::unnamed))
      unused.push_back(std::move(file));
    else if (is_of_kind(file, unread_pictures))
      unread.push_back(std::move(file));
  }
  if (!unused.empty())
    recording.warnings.push_back(
        fmt::format("{}: leaves out {} ({}); a source description can choose among the images",
                    listing.folder.string(), counted(unused.size(), "file"), examples_of(unused)));
  if (!unread.empty())
    recording.warnings.push_back(
        fmt::format("{}: leaves out {} ({}), as {} is not a kind that is read; convert them to PNG",
                    listing.folder.string(), counted(unread.size(), "image"), examples_of(unread),
                    extension_of(unread[0])));
}

void warn_of_streams_beside(const Path& clip, const Listing& listing, Recording& recording) {
  constexpr std::pair<StreamRole, const char*> streams[] = {{StreamRole::color, "color"},
                                                            {StreamRole::mask, "mask"},
                                                            {StreamRole::infrared, "infrared"},
                                                            {StreamRole::confidence, "confidence"}};
  const auto is_lacking = [&](std::string_view name) {
    const StreamRole role = role_named_by(name);
    return std::ranges::any_of(streams, [&](const auto& stream) {
      return stream.first == role && recording.find(stream.second) == nullptr;
    });
  };
  Files unused;
  // Other kinds of file may be whole clips, of other takes.
  constexpr std::array pictures{".png", ".jpg", ".jpeg"};
  for (const std::string& file : listing.files)
    if (is_of_kind(file, pictures) && is_lacking(stem_of(file))) unused.push_back(file);
  for (const std::string& folder : listing.folders)
    if (const auto inside =
            is_lacking(folder) ? try_listing(listing.folder / folder) : std::nullopt)
      for (const std::string& name : inside->files)
        if (has_image_extension(name)) unused.push_back(fmt::format("{}/{}", folder, name));
  if (!unused.empty())
    recording.warnings.push_back(fmt::format(
        "{}: leaves out {} beside it ({}); open the folder, or name them in a source description",
        clip.string(), counted(unused.size(), "image"), examples_of(unused)));
}

void fail_for_lack_of_depth(const Listing& listing) {
  Files files = files_in_and_below(listing);
  const auto named = std::ranges::stable_partition(files, [](const std::string& file) {
    return role_named_by(file.substr(0, file.rfind('.'))) == StreamRole::depth;
  });
  for (auto file = files.begin(); file != files.end(); ++file) {
    const bool is_named = file < named.begin();
    // Other folders may hold anything.
    if (!is_named && contains(*file, "/")) continue;
    const std::string path = listing.folder / *file, kind = extension_of(*file);
    if (is_of_kind(*file, dump_kinds))
      fail("{}: a {} dump does not state its size and type; give them in a source description",
           path, kind);
    if (is_of_kind(*file, unread_pictures) || is_of_kind(*file, unread_arrays) ||
        (is_named && contains(*file, "/") && !kind.empty() && !has_image_extension(*file)))
      fail("{}: {} is not a kind of image that is read; convert the depth to 16-bit PNG or NPY",
           path, kind);
  }
  fail("{}: holds no depth images; put them in depth/, or give them names with 'depth' in",
       listing.folder.string());
}

}  // namespace depthscope
