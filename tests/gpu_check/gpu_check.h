#pragma once

#include <vector>

#include "core/plane.h"
#include "cuda/device.h"
#include "render/instance.h"
#include "tests/gpu_check/report.h"
#include "tests/support/random_frames.h"

namespace depthscope::gpu_check {

// How much work there is. The defaults are for a real GPU.
struct Scale {
  std::vector<Size> pass_sizes{testing::awkward_sizes.begin(), testing::awkward_sizes.end()};
  Size large_pass_size{1283, 719};
  int random_chains = 200;
  int screen_frames = 1000;
  std::vector<Size> screen_sizes{{640, 480}, {333, 77}, {1280, 720}, {41, 9}};
  Size front_size{3840, 2160}, chain_size{1920, 1080}, camera_size{1280, 720};
  int timed_frames = 200;
};

// Returns whether every check held. `vulkan` may throw Error.
using VulkanSource = std::function<const render::Instance&()>;
bool run(const Scale& scale, const VulkanSource& vulkan, Report& report);

inline bool is_emulated(const cuda::Device& gpu) { return gpu.name.starts_with("Emulated"); }

// Its parts.
void check_passes(const cuda::Device& gpu, const Scale& scale, Report& report);
void check_screen(const VulkanSource& vulkan, const Scale& scale, Report& report);
void run_benchmarks(const cuda::Device& gpu, const Scale& scale, Report& report);
void time_npp(const cuda::Device& gpu, const Scale& scale, Report& report);

// The launches and bytes of a frame of each benchmark. It needs no GPU.
void count_work(const Scale& scale, Report& report);

}  // namespace depthscope::gpu_check
