#include "io/sinks/folder_sink.h"
#include "io/sinks/mcap_sink.h"
#include "io/sinks/ply_sink.h"
#include "io/support/file.h"

namespace depthscope {

bool holds_one_frame(const SinkOptions& options) {
  return extension_of(options.path.native()) == ".ply";
}

std::unique_ptr<Sink> open_sink(const SinkOptions& options, const Rig& rig) {
  if (options.path.empty()) fail("the output has no name; give a folder");
  if (is_mcap_output(options)) return open_mcap_sink(options, rig);
  if (const std::string kind = extension_of(options.path.native());
      kind == ".bag" || kind == ".db3")
    fail("{}: is a kind of recording that is only read; end the name in .mcap",
         options.path.string());
  if (extension_of(options.path.native()) == ".mp4")
    fail("{}: a video is drawn by `depthscope render`; here, give a folder, .mcap or .ply",
         options.path.string());
  if (options.format == "ply" || holds_one_frame(options)) return open_ply_sink(options, rig);
  if (options.format == "png" || options.format == "npy") return open_folder_sink(options, rig);
  fail("'{}' is not an output format; choose png, npy or ply", options.format);
}

std::unique_ptr<Sink> open_sink(const SinkOptions& options, const Source& source) {
  // Borrowed, since no sink keeps its source.
  return open_sink(options, Rig(std::shared_ptr<const Source>(std::shared_ptr<void>(), &source)));
}

}  // namespace depthscope
