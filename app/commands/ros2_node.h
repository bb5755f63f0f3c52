#pragma once

#include "app/commands/options.h"
#include "engine/export.h"

namespace depthscope {

// `process` for -o ros2:. A recording plays at its own rate, and the preset follows its file. `job`
// lacks only its preset and its range.
void run_ros2_node(const std::vector<std::string>& sources, const SourceOptions& options,
                   const ChainOptions& chain, const FrameRange& frames, ExportJob job);

}  // namespace depthscope
