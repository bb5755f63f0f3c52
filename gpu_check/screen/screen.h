#pragma once

#include "gpu_check/gpu_check.h"
#include "interop/screen_path.h"

// The parts of check_screen.
namespace depthscope::gpu_check {

void check_frames(const interop::ScreenPath& path, const Scale& scale, Report& report);
void check_pictures(const interop::ScreenPath& path, const Scale& scale, Report& report);
void time_rig(const interop::ScreenPath& path, const Scale& scale, Report& report);

// A check that ran on the CPU has shown nothing.
inline std::string unless_on_gpu(const Backend& backend) {
  return backend.name() == "cuda" ? "" : fmt::format("it ran on the CPU: {}", backend.gpu_fault());
}

}  // namespace depthscope::gpu_check
