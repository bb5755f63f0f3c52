#pragma once

#include <vector>

#include "checks/random_frames.h"
#include "cuda/device.h"
#include "engine/kernel_check.h"
#include "gpu_check/report.h"

namespace depthscope::render {
class Instance;
}

namespace depthscope::gpu_check {

// How much work there is. The defaults are for a real GPU.
struct Scale {
  Size kernel_size = kernel_check_size;
  std::vector<Size> pass_sizes{awkward_sizes.begin(), awkward_sizes.end()};
  Size large_pass_size{1283, 719};
  int random_chains = 200;
  int screen_frames = 1000;
  std::vector<Size> screen_sizes{{640, 480}, {333, 77}, {1280, 720}, {41, 9}};
  Size picture_size{640, 480};
  Size front_size{3840, 2160}, chain_size{1920, 1080}, camera_size{1280, 720};
  Size blend_size{1920, 1080};
  int timed_frames = 200;
  float fused_voxel_m = 0.05F;
};

struct Drawing {
  std::string device;                          // see render::DeviceRequest::choice
  const render::Instance* instance = nullptr;  // null starts Vulkan afresh
};

inline constexpr const char* usual_report = "gpu-check-report.txt";

// Returns whether every check held.
bool run(const Scale& scale, const Drawing& drawing, Report& report);
// The same at full scale, on standard output and in a file, which may replace only an earlier
// report. Throws Error when it cannot be written.
bool run_and_report(const std::string& path, const Drawing& drawing = {});

inline bool is_emulated(const cuda::Device& gpu) { return gpu.name.starts_with("Emulated"); }

// Its parts.
void check_card(const cuda::Device& gpu, const Scale& scale, const Drawing& drawing,
                Report& report);
void check_kernels(const cuda::Device& gpu, const Scale& scale, Report& report);
void check_passes(const cuda::Device& gpu, const Scale& scale, Report& report);
void check_fusing(const cuda::Device& gpu, const Scale& scale, Report& report);
void check_exchange(const cuda::Device& gpu, const Scale& scale, Report& report);
void check_screen(const Drawing& drawing, const Scale& scale, Report& report);
void run_benchmarks(const cuda::Device& gpu, const Scale& scale, Report& report);
void time_fusing(const cuda::Device& gpu, const Scale& scale, Report& report);
void time_npp(const cuda::Device& gpu, const Scale& scale, Report& report);

// The launches and bytes of a frame of each benchmark. It needs no GPU.
void count_work(const Scale& scale, Report& report);

}  // namespace depthscope::gpu_check
