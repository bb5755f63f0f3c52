#include "cpu/backend.h"
#include "engine/self_test.h"
#include "engine/surface_run.h"
#include "gpu_check/gpu_check.h"

namespace depthscope::gpu_check {
namespace {

// Planes as planned, then surfaces, then each step by itself.
std::string difference(const cuda::Device& device, const ChainCase& chain,
                       const std::vector<Size>& sizes) {
  const auto gpu = cuda::make_backend(device);
  const auto cpu = cpu::make_backend();
  for (const Size size : sizes) {
    const std::vector<Frame> frames = chain.frames(size);
    const auto expected = run_case(*cpu, chain, frames);
    std::string found = first_difference(run_case(*gpu, chain, frames), expected);
    if (found.empty())
      found = first_difference(run_case_to_surfaces(*gpu, chain, frames), expected);
    if (found.empty()) found = first_difference(run_case(*gpu, chain, frames, false), expected);
    if (!found.empty()) return found;
  }
  return {};
}

}  // namespace

void check_kernels(const cuda::Device& gpu, const Scale& scale, Report& report) {
  report.heading("Each kernel, as it is checked before its first use");
  report.check("the self-test, with a graph update", [&] { return problem_of(gpu); });
  for (int kernel = 0; kernel < std::ssize(cuda::kernel_types()); ++kernel) {
    report.check("kernel " + kernel_name(kernel), [&] {
      check_kernel(gpu, kernel, Outlet::surfaces_too, scale.kernel_size);
      return "";
    });
  }
}

void check_passes(const cuda::Device& gpu, const Scale& scale, Report& report) {
  report.heading("Passes, byte for byte against the CPU");
  const std::vector<ChainCase> cases = chain_cases();
  std::vector<Size> sizes = scale.pass_sizes;
  sizes.push_back(scale.large_pass_size);
  for (const ChainCase& chain : cases) {
    report.check(chain.name, [&] { return difference(gpu, chain, sizes); });
  }
  report.check(fmt::format("{} random chains", scale.random_chains), [&] {
    std::string found;
    for (int seed = 1; seed <= scale.random_chains && found.empty(); ++seed) {
      found = difference(gpu, random_chain(seed), {{37, 23}});
    }
    return found;
  });
}

}  // namespace depthscope::gpu_check
