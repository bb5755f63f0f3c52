// In place of screen/, in a build without Vulkan.

#include "gpu_check/gpu_check.h"

namespace depthscope::gpu_check {

void check_screen(const Drawing& /*drawing*/, const Scale& /*scale*/, Report& report) {
  report.heading("From CUDA to Vulkan");
  report.fact("not checked", "this build has no Vulkan");
}

}  // namespace depthscope::gpu_check
