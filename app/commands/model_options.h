#pragma once

#include "app/commands/command_line.h"
#include "fusion/settings.h"

namespace depthscope {

// --voxel, --crop and --memory. `settings` must outlive the parsing.
void add_model_options(Command& command, fusion::Settings& settings);

}  // namespace depthscope
