#pragma once

#include <string>
#include <vector>

#include "app/viewer/state/job.h"

namespace depthscope::viewer {

// Runs `depthscope render`, given as the program's file and its arguments, and shows its progress
// as the job's. It is a process of its own because Vulkan's functions are loaded for one instance
// at a time. Returns its warnings, and throws its refusal as an Error.
std::vector<std::string> run_render_process(std::vector<std::string> words, Job& job);

}  // namespace depthscope::viewer
