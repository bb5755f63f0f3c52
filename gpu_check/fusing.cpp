#include <chrono>

#include "fusion/sample_room.h"
#include "fusion/volume_check.h"
#include "gpu_check/gpu_check.h"
#include "gpu_check/timing.h"
#include "gpu_check/workloads.h"

namespace depthscope::gpu_check {
namespace {

Result on_device(cuda::DeviceMemory& memory, const Result& host) {
  const std::shared_ptr<std::byte> pixels = memory.allocate(host.bytes());
  Result copy{{host.kind, host.size, pixels.get(), host.pitch}, pixels, Place::device};
  memory.upload(host, copy);
  return copy;
}

// By the wall clock, so with the launches and the wait, from planes that are on the device.
std::string time_volume(const cuda::Device& gpu, const Scale& scale, Report& report) {
  const fusion::Settings settings{.voxel_m = scale.fused_voxel_m, .budget_mb = 16};
  const auto on_gpu = make_cuda_volume(settings, gpu), on_cpu = make_cpu_volume(settings);
  const cuda::StreamContext context(gpu.ordinal);
  cuda::DeviceMemory memory(context.stream());
  const Camera camera = fusion::sample_room::camera_of(scale.picture_size);
  const int warm_up = warm_up_frames(scale.timed_frames);
  std::vector<fusion::Shot> shots;
  for (int frame = 0; frame < warm_up + scale.timed_frames; ++frame) {
    fusion::Shot& shot = shots.emplace_back(
        fusion::sample_room::shot_at(frame, camera, camera, fusion::sample_room::pose_at(frame)));
    on_cpu->add(shot);
    shot.depth = on_device(memory, shot.depth);
    shot.color = on_device(memory, shot.color);
  }
  std::vector<double> times;
  for (const fusion::Shot& shot : shots) {
    const auto start = std::chrono::steady_clock::now();
    if (!on_gpu->add(shot)) return "the volume reached its budget";
    const std::chrono::duration<double, std::milli> taken =
        std::chrono::steady_clock::now() - start;
    times.push_back(taken.count());
  }
  const double ms = summarise({times.begin() + warm_up, times.end()}).median_ms;
  report.measurement("a frame, with colour and the wait",
                     against(ms_text(ms), "0.25 ms on an H100", ms <= 0.25));
  return first_difference(*on_gpu, *on_cpu);
}

}  // namespace

void check_fusing(const cuda::Device& gpu, const Scale& scale, Report& report) {
  report.heading("Fusing, byte for byte against the CPU");
  report.check("a rig with distorted lenses", [&] {
    fusion::check_cuda_volume(gpu, scale.picture_size, 0.4F * scale.fused_voxel_m);
    return "";
  });
}

void time_fusing(const cuda::Device& gpu, const Scale& scale, Report& report) {
  report.heading(fmt::format("Fusing {} into voxels of {:.0f} cm", size_text(scale.picture_size),
                             100 * scale.fused_voxel_m));
  report.check("the timed volume equals the CPU's",
               [&] { return time_volume(gpu, scale, report); });
}

}  // namespace depthscope::gpu_check
