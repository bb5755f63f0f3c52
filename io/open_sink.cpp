#include "core/error.h"
#include "io/sinks/folder_sink.h"

namespace depthscope {

std::unique_ptr<Sink> open_sink(const SinkOptions& options, const Source& source) {
  if (options.path.empty()) fail("the output has no name; give a folder");
  if (options.format == "png" || options.format == "npy") return open_folder_sink(options, source);
  fail("'{}' is not an output format; choose png or npy", options.format);
}

}  // namespace depthscope
