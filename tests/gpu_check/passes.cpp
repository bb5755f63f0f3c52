#include <set>

#include "cpu/backend.h"
#include "tests/cuda/surface_run.h"
#include "tests/gpu_check/gpu_check.h"

namespace depthscope::gpu_check {
namespace {

using testing::ChainCase;
using testing::first_difference;
using testing::run_case;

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

std::string pass_without_case(const std::vector<ChainCase>& cases) {
  std::set<const Pass*> covered;
  for (const ChainCase& chain : cases) {
    for (const PassEntry& entry : chain.preset.passes) covered.insert(entry.pass);
  }
  for (const Pass& pass : all_passes()) {
    if (!covered.contains(&pass)) return fmt::format("no case uses {}", pass.type);
  }
  return {};
}

}  // namespace

void check_passes(const cuda::Device& gpu, const Scale& scale, Report& report) {
  report.heading("Passes, byte for byte against the CPU");
  const std::vector<ChainCase> cases = testing::chain_cases();
  report.check(fmt::format("the cases cover all {} passes", all_passes().size()),
               [&] { return pass_without_case(cases); });
  std::vector<Size> sizes = scale.pass_sizes;
  sizes.push_back(scale.large_pass_size);
  for (const ChainCase& chain : cases) {
    report.check(chain.name, [&] { return difference(gpu, chain, sizes); });
  }
  report.check(fmt::format("{} random chains", scale.random_chains), [&] {
    std::string found;
    for (int seed = 1; seed <= scale.random_chains && found.empty(); ++seed) {
      found = difference(gpu, testing::random_chain(seed), {{37, 23}});
    }
    return found;
  });
}

}  // namespace depthscope::gpu_check
