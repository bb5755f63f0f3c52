#include "gpu_check/gpu_check.h"

#include <sys/utsname.h>

#include <filesystem>
#include <fstream>

#include "core/parallel.h"
#include "cpu/backend.h"

namespace depthscope::gpu_check {
namespace {

constexpr std::string_view report_title = "depthscope gpu-check";

void describe_machine(const cuda::Survey& survey, Report& report) {
  report.heading("Machine");
  report.fact("depthscope", DEPTHSCOPE_VERSION);
  if (utsname system{}; uname(&system) == 0)
    report.fact("system", fmt::format("{} {} {}", system.sysname, system.release, system.machine));
  report.fact("CPU", fmt::format("{}, {} threads", cpu::make_backend()->device(), thread_count()));
  if (survey.runtime_version != 0)
    report.fact("CUDA runtime", cuda::version_text(survey.runtime_version));
  for (const cuda::Device& gpu : survey.devices) {
    report.fact("GPU",
                fmt::format("{}, sm_{}, {} MiB", gpu.name, gpu.capability, gpu.memory_bytes >> 20));
    report.fact("  driver", gpu.driver);
  }
}

void require_replaceable(const std::string& path) {
  std::error_code unknown;
  if (!std::filesystem::is_regular_file(path, unknown)) return;
  std::string start(report_title.size(), ' ');
  std::ifstream(path).read(start.data(), std::ssize(start));
  // Reports without a title start with their first heading.
  if (start != report_title && !start.starts_with("\nMachine\n") &&
      std::filesystem::file_size(path, unknown) > 0)
    fail("{}: it is already there, and is not a report; name another file", path);
}

}  // namespace

bool run(const Scale& scale, const Drawing& drawing, Report& report) {
  const cuda::Survey survey = cuda::survey_devices();
  const cuda::Device* gpu = survey.first_usable();
  if (gpu != nullptr && is_emulated(*gpu)) report.mark_emulated();
  describe_machine(survey, report);
  report.check("a GPU can be used", [&] { return survey.problem; });
  if (gpu != nullptr) check_card(*gpu, scale, drawing, report);
  return report.conclude();
}

bool run_and_report(const std::string& path, const Drawing& drawing) {
  require_replaceable(path);
  std::ofstream file(path);
  const auto write = [&](std::string_view line) {
    if (!(file << line << '\n' << std::flush))
      fail("{}: cannot be written; name a file in another folder", path);
    fmt::print("{}\n", line);
    std::fflush(stdout);
  };
  write(report_title);
  Report report(write);
  const bool holds = run({}, drawing, report);
  fmt::print("The report is in {}\n", path);
  std::fflush(stdout);
  return holds;
}

}  // namespace depthscope::gpu_check
