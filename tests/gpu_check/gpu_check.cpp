#include "tests/gpu_check/gpu_check.h"

#include "core/parallel.h"
#include "cpu/backend.h"

namespace depthscope::gpu_check {

bool run(const Scale& scale, const VulkanSource& vulkan, Report& report) {
  const cuda::Survey survey = cuda::survey_devices();
  const cuda::Device* gpu = survey.first_usable();
  if (gpu != nullptr && is_emulated(*gpu)) report.mark_emulated();
  report.heading("Machine");
  report.fact("depthscope", DEPTHSCOPE_VERSION);
  report.fact("CPU", fmt::format("{}, {} threads", cpu::make_backend()->device(), thread_count()));
  report.check("a GPU can be used", [&] { return survey.problem; });
  if (gpu == nullptr) return report.conclude();
  report.fact(
      "GPU", fmt::format("{}, sm_{}, {} MiB", gpu->name, gpu->capability, gpu->memory_bytes >> 20));
  report.fact("CUDA",
              fmt::format("runtime {}, driver {}", cuda::version_text(survey.runtime_version),
                          cuda::version_text(survey.driver_version)));
  check_passes(*gpu, scale, report);
  check_screen(vulkan, scale, report);
  run_benchmarks(*gpu, scale, report);
  time_npp(*gpu, scale, report);
  return report.conclude();
}

}  // namespace depthscope::gpu_check
