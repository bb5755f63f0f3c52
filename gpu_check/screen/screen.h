#pragma once

#include "gpu_check/gpu_check.h"
#include "interop/screen_path.h"

// The parts of check_screen.
namespace depthscope::gpu_check {

void check_frames(const interop::ScreenPath& path, const Scale& scale, Report& report);
void check_pictures(const interop::ScreenPath& path, const Scale& scale, Report& report);
void time_rig(const interop::ScreenPath& path, const Scale& scale, Report& report);

}  // namespace depthscope::gpu_check
