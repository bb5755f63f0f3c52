#pragma once

#include "io/recording.h"

namespace depthscope::ros {

// A .bag, .mcap or .db3 file, a ROS 2 bag folder, or that folder's metadata.yaml.
bool is_bag(const Path& path);

std::vector<Recording> open_bag(const Path& path, const SourceOptions& options);

}  // namespace depthscope::ros
