#pragma once

#include "io/sinks/growing_file.h"

namespace depthscope {

// Whether the output is a .mcap file or "-".
bool is_mcap_output(const SinkOptions& options);

std::unique_ptr<Sink> open_mcap_sink(const SinkOptions& options, const Rig& rig);
// For a file that was claimed before its source was known.
std::unique_ptr<Sink> open_mcap_sink(std::shared_ptr<GrowingFile> file, const SinkOptions& options,
                                     const Rig& rig);

}  // namespace depthscope
