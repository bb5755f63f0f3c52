#include "gpu_check/screen/screen.h"

namespace depthscope::gpu_check {

void check_screen(const Drawing& drawing, const Scale& scale, Report& report) {
  report.heading("From CUDA to Vulkan, read back and compared with the CPU");
  std::optional<render::Instance> own;
  std::optional<interop::ScreenPath> path;
  report.check("a way from CUDA to Vulkan works", [&] {
    const render::Instance& instance = drawing.instance ? *drawing.instance : own.emplace();
    for (const render::DeviceInfo& device : render::usable_devices(instance))
      report.fact("Vulkan has", device.name);
    path.emplace(
        interop::choose_screen_path(instance, {.choice = drawing.device}, BackendRequest::cuda));
    return "";
  });
  if (!path) return;
  report.check("zero-copy works, where it is on offer",
               [&] { return path->has_failed_faster ? path->reason : ""; });
  report.fact("way", path->name);
  if (path->way != interop::Way::zero_copy) report.fact("  because", path->reason);
  report.fact("Vulkan device", path->device->info().name);
  check_frames(*path, scale, report);
  check_pictures(*path, scale, report);
  time_rig(*path, scale, report);
}

}  // namespace depthscope::gpu_check
