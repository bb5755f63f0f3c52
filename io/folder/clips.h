#pragma once

#include "io/folder/sequence.h"

// A clip is one file with many frames of a stream: a video, an array, or a TIFF file of many pages.
namespace depthscope {

bool is_clip(const std::string& file);

// A clip of depth, with the clips beside it whose names have "color" or the like for its "depth".
Recording open_clip(const Path& path, const SourceOptions& options);

}  // namespace depthscope
