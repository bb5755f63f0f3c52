#include "engine/kernel_trust.h"
#include "gpu_check/gpu_check.h"

namespace depthscope::gpu_check {

// Benchmarks come last, so that a crash in one leaves every check in the report.
void check_card(const cuda::Device& gpu, const Scale& scale, const Drawing& drawing,
                Report& report) {
  check_kernels(gpu, scale, report);
  check_passes(gpu, scale, report);
  check_fusing(gpu, scale, report);
  check_exchange(gpu, scale, report);
  if (report.has_failures()) {
    KernelTrust::forget(gpu);
    report.fact("until this is mended", "use --backend cpu");
  }
  check_screen(drawing, scale, report);
  run_benchmarks(gpu, scale, report);
  time_fusing(gpu, scale, report);
  time_npp(gpu, scale, report);
}

}  // namespace depthscope::gpu_check
