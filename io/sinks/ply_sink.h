#pragma once

#include "io/sink.h"

namespace depthscope {

// Writes each frame as one binary cloud in the world's frame, with every camera's points, to
// <path>/cloud/<frame>.ply, or to <path> itself when that ends in .ply.
std::unique_ptr<Sink> open_ply_sink(const SinkOptions& options, const Rig& rig);

}  // namespace depthscope
