#include <algorithm>

#include "core/text.h"
#include "io/demo/demo.h"
#include "io/description.h"
#include "io/folder/folder.h"
#include "io/support/lines.h"

namespace depthscope {
namespace {

Recording open_folder(const Path& path, const SourceOptions& /*options*/) {
  const Listing listing(path);
  if (!listing.find_file({"depth.txt"}).empty()) return open_tum(listing);
  return open_image_folder(listing);
}

Recording open_file(const Path& path, const SourceOptions& /*options*/) {
  if (has_image_extension(path.native())) return open_single_image(path);
  fail("{}: is not a kind of file that depthscope reads; a raw dump needs a source description",
       path.string());
}

std::vector<std::string> names_of(const std::vector<Recording>& recordings) {
  std::vector<std::string> names;
  names.reserve(recordings.size());
  for (const Recording& recording : recordings) names.push_back(recording.name);
  return names;
}

// Every camera, each with a name of its own, or only the one that the options choose.
std::vector<Recording> named_recordings(const std::string& address, const SourceOptions& options) {
  const Path description = is_demo_address(address) ? Path() : description_at(address);
  std::vector<Recording> all = description.empty() ? open_recordings(address, options)
                                                   : open_description(description, options);
  for (size_t i = 0; i < all.size(); ++i)
    if (all[i].name.empty()) all[i].name = fmt::format("camera{}", i);
  const std::vector<std::string> names = names_of(all);
  for (const std::string& name : names)
    if (std::ranges::count(names, name) > 1)
      fail("{}: two cameras are named '{}'; rename one", address, name);
  if (options.camera.empty()) return all;
  std::erase_if(all, [&](const Recording& recording) { return recording.name != options.camera; });
  if (all.empty())
    fail("{}: has no camera '{}'; {}", address, options.camera, suggest(options.camera, names));
  return all;
}

}  // namespace

std::vector<Recording> open_recordings(const std::string& address, const SourceOptions& options) {
  if (is_demo_address(address)) return {open_demo(address)};
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(address, error);
  if (error)
    fail("{}: cannot be opened ({}); check the path, or try `demo`", address, error.message());
  std::vector<Recording> one;
  one.push_back(is_directory(status) ? open_folder(address, options) : open_file(address, options));
  return one;
}

std::shared_ptr<const Source> open_source(const std::string& address,
                                          const SourceOptions& options) {
  std::vector<Recording> all = named_recordings(address, options);
  if (all.size() > 1)
    all[0].warnings.push_back(
        fmt::format("{}: has {} cameras, of which only '{}' is opened; --camera chooses {}",
                    address, all.size(), all[0].name, list_choices(names_of(all))));
  return make_source(address, std::move(all[0]), options);
}

std::vector<RigCamera> open_cameras(const std::string& address, const SourceOptions& options) {
  std::vector<Recording> all = named_recordings(address, options);
  std::vector<RigCamera> cameras;
  for (Recording& recording : all) {
    if (!recording.pose && !cameras.empty())
      recording.warnings.push_back(
          fmt::format("{}: camera '{}' has no pose, so it is placed at the origin; give `pose`",
                      address, recording.name));
    RigCamera camera{recording.name, nullptr, recording.pose, recording.time_offset_ns};
    camera.source = make_source(address, std::move(recording), options);
    cameras.push_back(std::move(camera));
  }
  return cameras;
}

}  // namespace depthscope
