// The shim is only worth its passes if it can fail.

#include "cuda/owned_surface.h"
#include "cuda/stream_context.h"
#include "tests/cuda/probes.h"
#include "tests/cuda_shim/stand_in_test.h"

namespace depthscope::cuda {
namespace {

using Results = std::vector<unsigned>;
using Texts = std::vector<std::string>;

class Shim : public shim::StandInTest {
 protected:
  [[nodiscard]] cudaStream_t stream() const { return context.stream(); }

  Results run(Probe probe, bool in_reverse = false) {
    shim::settings().in_reverse = in_reverse;
    auto* on_device = context.scratch<unsigned>(probe_threads);
    launch_probe(context, probe, on_device);
    Results results(probe_threads);
    check(cudaMemcpyAsync(results.data(), on_device, sizeof(unsigned) * probe_threads,
                          cudaMemcpyDeviceToHost, stream()),
          "read");
    synchronize(stream());
    return results;
  }

  Texts violations_of_store(int x_bytes, int y, bool is_wide = false) {
    shim::restart();
    use_device(0);
    const OwnedSurface surface(Kind::depth, {5, 3});
    launch_surface_store(context, surface.handle(), x_bytes, y, is_wide);
    static_cast<void>(cudaStreamSynchronize(stream()));
    return shim::take_violations();
  }

  StreamContext context;
};

Results for_each_rank(unsigned (*result)(unsigned)) {
  Results results;
  for (unsigned rank = 0; rank < probe_threads; ++rank) results.push_back(result(rank));
  return results;
}

TEST_F(Shim, CatchesAPlantedRace) {
  const Results expected = for_each_rank([](unsigned rank) { return (rank + 1) % probe_threads; });
  EXPECT_EQ(run(Probe::pass_left), expected);
  EXPECT_EQ(run(Probe::pass_left, true), expected);
  const Results forward = run(Probe::pass_left_without_barrier);
  const Results reverse = run(Probe::pass_left_without_barrier, true);
  EXPECT_NE(forward[0], expected[0]);
  EXPECT_EQ(reverse[0], expected[0]);
  EXPECT_NE(reverse, expected);
}

TEST_F(Shim, ShufflesAndVotesInEitherOrder) {
  const Results sums =
      for_each_rank([](unsigned rank) { return (rank % 32 + 1) * (rank + rank / 32 * 32) / 2; });
  const Results votes = for_each_rank([](unsigned rank) {
    return (rank < 32 ? 0xaaaaaaaaU : rank < 64 ? 0xaaU : 0) + 20;
  });
  for (const bool in_reverse : {false, true}) {
    EXPECT_EQ(run(Probe::warp_sums, in_reverse), sums);
    EXPECT_EQ(run(Probe::votes, in_reverse), votes);
  }
}

TEST_F(Shim, FillsSharedMemoryWithJunk) {
  EXPECT_EQ(run(Probe::unwritten_shared), Results(probe_threads, 0x4c4c4c4c));
}

TEST_F(Shim, CatchesThreadsAtDifferentBarriers) {
  EXPECT_THROW(run(Probe::split_barrier), Error);
  EXPECT_EQ(shim::take_violations(), Texts{"threads wait at different barriers"});
}

TEST_F(Shim, CatchesBadSurfaceStores) {
  EXPECT_EQ(violations_of_store(16, 2), Texts{});
  EXPECT_EQ(violations_of_store(20, 2), Texts{"a surface store out of bounds"});
  EXPECT_EQ(violations_of_store(0, 3), Texts{"a surface store out of bounds"});
  EXPECT_EQ(violations_of_store(3, 0), Texts{"a surface store whose x is not in bytes"});
  EXPECT_EQ(violations_of_store(0, 0, true), Texts{"a surface store that is not of one texel"});
}

TEST_F(Shim, RunsWorkOnlyOnceItIsWaitedFor) {
  launch_probe(context, Probe::pass_left, context.scratch<unsigned>(probe_threads));
  EXPECT_EQ(shim::counts().kernels_run, 0);
  synchronize(stream());
  EXPECT_EQ(shim::counts().kernels_run, 1);
}

TEST_F(Shim, StopsAtBadMemoryAccesses) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(run(Probe::past_shared), "heap-buffer-overflow");
  EXPECT_DEATH(run(Probe::past_allocation), "heap-buffer-overflow");
  EXPECT_DEATH(run(Probe::misaligned_quad), "misaligned address");
  EXPECT_DEATH(run(Probe::read_on_host), "use-after-poison");
}

}  // namespace
}  // namespace depthscope::cuda
