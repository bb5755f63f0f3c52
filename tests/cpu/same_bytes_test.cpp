#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <set>

#include "checks/chain_cases.h"
#include "core/parallel.h"
#include "cpu/backend.h"

namespace depthscope::testing {
namespace {

// Wide and tall enough for several tiles and strips.
constexpr Size large{531, 203};

class SameBytes : public ::testing::Test {
 protected:
  void TearDown() override {
    set_thread_count(0);
    hwy::SetSupportedTargetsForTest(0);
  }

  static std::vector<NamedResult> run(const ChainCase& chain, Size size, int threads, bool fuse) {
    set_thread_count(threads);
    return run_case(*cpu::make_backend(), chain, chain.frames(size), fuse);
  }
};

TEST_F(SameBytes, TheCasesUseEveryPass) {
  std::set<const Pass*> used;
  for (const ChainCase& chain : chain_cases())
    for (const PassEntry& entry : chain.preset.passes) used.insert(entry.pass);
  for (const Pass& pass : all_passes())
    EXPECT_TRUE(pass.is_object || used.contains(&pass)) << pass.type;
}

TEST_F(SameBytes, AtAnyThreadCount) {
  for (const ChainCase& chain : chain_cases())
    EXPECT_EQ(first_difference(run(chain, large, 7, true), run(chain, large, 1, true)), "");
}

TEST_F(SameBytes, OnEveryInstructionSet) {
  const int64_t wider = hwy::SupportedTargets() & (HWY_AVX2 | HWY_AVX3);
  if (wider == 0) GTEST_SKIP() << "this processor has only one";
  std::vector<Size> sizes(awkward_sizes.begin(), awkward_sizes.end());
  sizes.push_back(large);
  for (const ChainCase& chain : chain_cases()) {
    for (const Size size : sizes) {
      hwy::SetSupportedTargetsForTest(HWY_SSSE3);
      const std::vector<NamedResult> narrow = run(chain, size, 2, true);
      for (const int64_t target : {HWY_AVX2, HWY_AVX3}) {
        if ((wider & target) == 0) continue;
        hwy::SetSupportedTargetsForTest(target);
        ASSERT_NE(cpu::make_backend()->device().find(hwy::TargetName(target)), std::string::npos);
        EXPECT_EQ(first_difference(run(chain, size, 2, true), narrow), "")
            << hwy::TargetName(target);
      }
    }
  }
}

TEST_F(SameBytes, FusedOrOneAtATime) {
  std::vector<ChainCase> chains = chain_cases();
  for (uint32_t seed = 0; seed < 150; ++seed) chains.push_back(random_chain(seed));
  // One backend for all, so that each chain finds what another left in its buffers.
  const auto used = cpu::make_backend();
  for (size_t i = 0; i < chains.size(); ++i) {
    const Size size = awkward_sizes[2 + i % 5];
    EXPECT_EQ(first_difference(run_case(*used, chains[i], chains[i].frames(size)),
                               run(chains[i], size, 2, false)),
              "");
  }
}

}  // namespace
}  // namespace depthscope::testing
