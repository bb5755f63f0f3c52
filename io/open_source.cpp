#include "io/demo/demo.h"
#include "io/folder/clips.h"
#include "io/folder/folder.h"
#include "io/live.h"
#include "io/ros/open_bag.h"
#include "io/support/lines.h"
#include "io/video/video.h"

namespace depthscope {
namespace {

Recording open_file(const Path& path, const SourceOptions& options) {
  if (extension_of(path.native()) == ".sens") return open_scannet(path);
  if (is_clip(path)) return open_clip(path, options);
  if (const Path dump = snapshot_named_by(path); !dump.empty()) return open_snapshot(dump);
  if (has_image_extension(path.native())) return open_single_image(path, options);
  fail("{}: is not a kind of file that depthscope reads; a raw dump needs a source description",
       path.string());
}

}  // namespace

std::vector<Recording> open_recordings(const std::string& address, const SourceOptions& options) {
  if (is_demo_address(address)) return open_demo(address);
  if (is_live_address(address))
    fail("{}: is live, and a recording is needed here; make one with `process -o FILE.mcap`",
         address);
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(address, error);
  if (error)
    fail("{}: cannot be opened ({}); check the path, or try `demo`", address, error.message());
  if (ros::is_bag(address)) return ros::open_bag(address, options);
  if (std::vector<Recording> cameras = open_lerobot(address); !cameras.empty()) return cameras;
  if (is_directory(status)) return open_folder(address, options);
  if (extension_of(address) == ".json") return open_immersive_video(address);
  std::vector<Recording> one;
  one.push_back(open_file(address, options));
  return one;
}

}  // namespace depthscope
