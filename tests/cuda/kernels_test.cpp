// Every kernel, run by the host shim, against the CPU backend.

#include <algorithm>

#include "cuda/kernel_list.h"
#include "engine/surface_run.h"
#include "tests/cuda/cuda_test.h"

namespace depthscope::cuda {
namespace {

TEST(KernelList, HasEveryPass) {
  std::vector<std::string> types{"ingest_depth", "ingest_color", "ingest_mask", "ingest_field"};
  for (const Pass& pass : all_passes())
    if (!pass.is_object) types.push_back(pass.type);
  for (const std::string& type : types) {
    EXPECT_EQ(std::ranges::count(kernel_table().types, StepTypes{type}), 1) << type;
  }
}

class Chain : public CudaTest, public ::testing::WithParamInterface<size_t> {};

TEST_P(Chain, EqualsTheCpu) {
  const ChainCase chain = chain_cases().at(GetParam());
  for (const Size size : awkward_sizes) {
    const std::vector<Frame> frames = chain.frames(size);
    const auto expected = run_case(*cpu, chain, frames);
    shim::settings().in_reverse = false;
    ASSERT_EQ(first_difference(run_case(*gpu, chain, frames), expected), "") << "forward";
    shim::settings().in_reverse = true;
    ASSERT_EQ(first_difference(run_case_to_surfaces(*gpu, chain, frames), expected), "")
        << "in reverse";
  }
  const std::vector<Frame> frames = chain.frames({70, 35}, 2);
  EXPECT_EQ(first_difference(run_case(*gpu, chain, frames, false), run_case(*cpu, chain, frames)),
            "")
      << "unfused";
}

INSTANTIATE_TEST_SUITE_P(Cases, Chain, ::testing::Range(size_t{0}, chain_cases().size()),
                         [](const auto& which) {
                           std::string name = chain_cases().at(which.param).name;
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

TEST_F(CudaTest, RandomChainsEqualTheCpu) {
  for (uint32_t seed = 1; seed <= 40; ++seed) {
    const ChainCase chain = random_chain(seed);
    const std::vector<Frame> frames = chain.frames({37, 23}, seed);
    shim::settings().in_reverse = seed % 2 == 0;
    ASSERT_EQ(first_difference(run_case(*gpu, chain, frames), run_case(*cpu, chain, frames)), "")
        << to_toml(chain.preset);
  }
}

// One backend takes them all, as it would a source whose format changes under the same plan.
TEST_F(CudaTest, IngestsEveryRawFormat) {
  const std::array samples{Sample::u8, Sample::u16, Sample::i32, Sample::f32, Sample::f64};
  const std::array orders{Channels::grey, Channels::rgb, Channels::bgr, Channels::rgba,
                          Channels::bgra};
  for (const char* passes : {"", "[[pass]]\ntype = 'temporal'\n[[pass]]\ntype = 'color_adjust'"}) {
    ChainCase chain{"formats", parse_preset(passes, "formats")};
    chain.preset.outputs = {"depth", "color", "mask", "infrared"};
    for (const Size size : {Size{1, 1}, Size{17, 3}, Size{131, 9}}) {
      std::vector<Frame> frames;
      frames.reserve(10);
      for (size_t i = 0; i < 10; ++i) {
        frames.push_back(random_frames({size, 1, 1, samples[i % 5],
                                        i < 5 ? Sample::u8 : Sample::u16, orders[i % 5]})
                             .front());
      }
      const auto expected = run_case(*cpu, chain, frames);
      EXPECT_EQ(first_difference(run_case(*gpu, chain, frames), expected), "");
      EXPECT_EQ(first_difference(run_case_to_surfaces(*gpu, chain, frames), expected), "");
    }
  }
}

}  // namespace
}  // namespace depthscope::cuda
