#pragma once

#include "io/sink.h"

namespace depthscope {

// Writes <path>/<plane>/<frame>.png or .npy, and a description that opens them as a source. A rig
// has such a folder for each camera.
std::unique_ptr<Sink> open_folder_sink(const SinkOptions& options, const Rig& rig);

}  // namespace depthscope
