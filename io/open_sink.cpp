#include <algorithm>
#include <set>

#include "core/text.h"
#include "io/dds/address.h"
#include "io/dds/publisher.h"
#include "io/sinks/folder_sink.h"
#include "io/sinks/mcap_sink.h"
#include "io/sinks/ply_sink.h"
#include "io/support/lines.h"

namespace depthscope {
namespace {

// "mesh.obj" asks for a kind of file, where "take.2", "take.v2" and "take.clean" name folders.
bool names_a_kind_of_file(const Path& path) {
  static const std::set<std::string> unusual{
      ".3ds",     ".3gp",     ".3mf",      ".7z",       ".arrow",       ".blend",
      ".feather", ".geotiff", ".joblib",   ".jsonl",    ".ksplat",      ".msgpack",
      ".ndjson",  ".parquet", ".pickle",   ".rosbag",   ".safetensors", ".splat",
      ".sqlite",  ".sqlite3", ".tfrecord", ".tfrecords"};
  const std::string kind = lower_case(path.extension().native());
  const auto is_letter = [](char c) { return c >= 'a' && c <= 'z'; };
  const bool is_usual = kind.size() > 1 && kind.size() <= 5 && is_letter(kind[1]) &&
                        std::all_of(kind.begin() + 1, kind.end(),
                                    [&](char c) { return is_letter(c) || is_digit(c); }) &&
                        !(kind[1] == 'v' && to_integer(kind.substr(2)));
  std::error_code ignored;
  return (is_usual || unusual.contains(kind)) && !is_directory(path, ignored);
}

}  // namespace

bool holds_one_frame(const SinkOptions& options) {
  return extension_of(options.path.native()) == ".ply";
}

std::unique_ptr<Sink> open_sink(const SinkOptions& options, const Rig& rig) {
  if (options.path.empty()) fail("the output has no name; give a folder");
  if (dds::is_ros2_address(options.path.native())) return dds::open_publisher(options.path, rig);
  if (is_mcap_output(options)) return open_mcap_sink(options, rig);
  if (const std::string kind = extension_of(options.path.native());
      kind == ".bag" || kind == ".db3")
    fail("{}: is a kind of recording that is only read; end the name in .mcap",
         options.path.string());
  if (extension_of(options.path.native()) == ".mp4")
    fail("{}: a video is drawn by `depthscope render`; here, give a folder, .mcap or .ply",
         options.path.string());
  if (!holds_one_frame(options) && names_a_kind_of_file(options.path))
    fail("{}: `process` writes no {} file; give a .mcap, a .ply or a folder, which may end in /",
         options.path.string(), options.path.extension().string());
  if (options.format == "ply" || holds_one_frame(options)) return open_ply_sink(options, rig);
  if (options.format == "png" || options.format == "npy") return open_folder_sink(options, rig);
  fail("'{}' is not an output format; choose png, npy or ply", options.format);
}

std::unique_ptr<Sink> open_sink(const SinkOptions& options, const Source& source) {
  // Borrowed, since no sink keeps its source.
  return open_sink(options, Rig(std::shared_ptr<const Source>(std::shared_ptr<void>(), &source)));
}

}  // namespace depthscope
