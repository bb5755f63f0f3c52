#include "io/ros/open_bag.h"

#include <algorithm>

#include "io/ros/bag.h"
#include "io/support/document.h"
#include "io/support/lines.h"

namespace depthscope::ros {
namespace {

constexpr std::string_view metadata_name = "metadata.yaml";

std::string_view without_zstd(std::string_view name) {
  return extension_of(name) == ".zstd" ? stem_of(name) : name;
}

bool is_ros2_file(std::string_view name) {
  const std::string extension = extension_of(without_zstd(name));
  return extension == ".mcap" || extension == ".db3";
}

// The recorder calls it NAME.bag.active until it is closed.
bool is_ros1_file(std::string_view name) {
  return extension_of(extension_of(name) == ".active" ? stem_of(name) : name) == ".bag";
}

// The recorder numbers its files NAME_0, NAME_1 and so on.
std::optional<int64_t> part_number(std::string_view name) {
  const std::string_view stem = stem_of(without_zstd(name));
  const size_t mark = stem.rfind('_');
  return mark == std::string_view::npos ? std::nullopt : to_integer(stem.substr(mark + 1));
}

// A recorder that is killed leaves no metadata, so the files' names have to do.
bool is_bag_folder(const Listing& listing) {
  const std::vector<std::string>& names = listing.files;
  if (std::ranges::none_of(names, is_ros2_file)) return false;
  if (!listing.find_file({metadata_name}).empty()) return true;
  return listing.folders.empty() && std::ranges::all_of(names, [](const std::string& name) {
           return is_ros2_file(name) ? part_number(name).has_value() : !has_image_extension(name);
         });
}

std::vector<std::string> listed_files(const Path& metadata) {
  std::vector<std::string> names;
  const std::string text = read_text(metadata, size_t{64} << 20);
  in_file(metadata.string(), [&] {
    const Node root = parse_yaml(text);
    // Older versions put the folder's own name before each file's.
    for (const Node& item : root["rosbag2_bagfile_information"]["relative_file_paths"].items)
      names.emplace_back(file_name_of(item.as_text()));
  });
  return names;
}

std::vector<Path> files_in(const Listing& listing, Bag& bag) {
  std::vector<std::string> names;
  if (const Path metadata = listing.find_file({metadata_name}); !metadata.empty()) {
    bag.files.push_back(metadata);
    names = listed_files(metadata);
  }
  const auto is_there = [&](std::string_view name) {
    return std::ranges::binary_search(listing.files, name);
  };
  if (std::ranges::none_of(names, is_there)) {
    names.clear();
    std::ranges::copy_if(listing.files, std::back_inserter(names), is_ros2_file);
    std::ranges::stable_sort(names, {}, [](const std::string& name) { return part_number(name); });
  }
  std::vector<Path> files;
  for (const std::string& name : names) {
    // A file that has been unpacked stands in for its .zstd.
    const Path file = listing.folder / (is_there(without_zstd(name)) ? without_zstd(name) : name);
    if (!is_there(file.filename().native()))
      bag.warnings.push_back(
          fmt::format("{}: is listed in {} but absent, so its frames are missing", file.string(),
                      metadata_name));
    else if (files.empty() || files.back() != file)
      files.push_back(file);
  }
  return files;
}

void index_file(const Path& path, Bag& bag) {
  const bool is_whole = in_file(path.string(), [&] {
    const std::string extension = extension_of(path.native());
    if (extension == ".zstd")
      fail("is compressed as a whole, which rules out seeking; unpack it with `zstd -d`");
    const bool is_ros1 = is_ros1_file(path.native());
    bag.format = is_ros1 ? "ros1" : extension.substr(1);
    if (is_ros1) return index_ros1_bag(path, bag);
    return extension == ".db3" ? index_sqlite(path, bag) : index_mcap(path, bag);
  });
  bag.files.push_back(path);
  bag.is_cut |= !is_whole;
  if (!is_whole)
    bag.warnings.push_back(fmt::format(
        "{}: is cut off or damaged, so only its whole frames are read; the file is left as it is",
        path.string()));
}

Path folder_meant_by(const Path& path) {
  std::error_code ignored;
  if (is_directory(path, ignored)) return path;
  return path.filename() == metadata_name ? folder_of(path) : Path();
}

}  // namespace

bool is_bag(const Path& path) {
  if (const Path folder = folder_meant_by(path); !folder.empty())
    return is_bag_folder(Listing(folder));
  return is_ros1_file(path.native()) || is_ros2_file(path.native());
}

std::vector<Recording> open_bag(const Path& path, const SourceOptions& options) {
  const auto bag = std::make_shared<Bag>();
  const Path folder = folder_meant_by(path);
  for (const Path& file : folder.empty() ? std::vector{path} : files_in(Listing(folder), *bag))
    index_file(file, *bag);
  if (!folder.empty()) bag->files.push_back(folder);
  return recordings_in(bag, path.string(), options);
}

}  // namespace depthscope::ros
