// The fusing kernels run the shared maths, so these also hold the CPU's vector form to it.

#include "engine/kernel_trust.h"
#include "fusion/fuse.h"
#include "fusion/sample_room.h"
#include "fusion/volume_check.h"
#include "tests/cuda/cuda_test.h"

namespace depthscope::fusion {
namespace {

class CudaFusion : public shim::StandInTest {
 protected:
  // Returns how many shots both took.
  int expect_same_bytes(const Settings& settings, const std::vector<Shot>& shots) {
    const auto on_gpu = make_cuda_volume(settings, gpu), on_cpu = make_cpu_volume(settings);
    int taken = 0;
    for (const Shot& shot : shots) {
      const bool fits = on_cpu->add(shot);
      EXPECT_EQ(on_gpu->add(shot), fits);
      taken += fits ? 1 : 0;
    }
    EXPECT_EQ(first_difference(*on_gpu, *on_cpu), "");
    return taken;
  }

  Mesh fuse_demo(const BackendMaker& make_backend,
                 const std::function<void(int64_t)>& on_frame = {}) {
    const auto tell = [&](const std::string& warning) { told += warning; };
    std::optional<Model> model =
        fuse_frames(demo, {.settings = {.voxel_m = 0.1F, .budget_mb = 4}, .end = 4},
                    {make_backend, on_frame, tell});
    was_on_gpu = model->is_on_gpu();
    return model->mesh();
  }

  cuda::Device gpu = cuda::survey_devices().devices.at(0);
  Rig demo{open_source("demo:48x36")};
  std::string told;
  bool was_on_gpu = false;
};

TEST_F(CudaFusion, GivesTheCpusBytesInEitherOrderOfThreads) {
  for (const bool in_reverse : {false, true}) {
    shim::settings().in_reverse = in_reverse;
    EXPECT_EQ(expect_same_bytes({.voxel_m = 0.1F, .budget_mb = 4}, checking_shots({41, 30}, 14)),
              28);
  }
}

TEST_F(CudaFusion, GivesTheCpusBytesAtAwkwardSizesAndWithACrop) {
  for (const Size size : {Size{1, 1}, Size{3, 50}, Size{130, 5}})
    expect_same_bytes({.voxel_m = 0.3F, .budget_mb = 2}, checking_shots(size, 2));
  expect_same_bytes({.voxel_m = 0.015F, .crop = {{-0.2F, 0, 0}, {0.5F, 0.4F, 4}}, .budget_mb = 8},
                    checking_shots({50, 38}, 2));
}

TEST_F(CudaFusion, ReachesItsBudgetAtTheSameShot) {
  const std::vector<Shot> shots = checking_shots({80, 60}, 6);
  const int taken = expect_same_bytes({.voxel_m = 0.05F, .budget_mb = 1}, shots);
  EXPECT_GT(taken, 0);
  EXPECT_LT(taken, 12);
  // Far more blocks than the hash set has slots.
  EXPECT_EQ(expect_same_bytes({.voxel_m = 0.012F, .budget_mb = 1}, shots), 0);
}

TEST_F(CudaFusion, KernelsThatDisagreeAreNotUsed) {
  shim::settings().skips_last_block = true;
  EXPECT_THROW(Model({.budget_mb = 1}, gpu, false), cuda::Failure);
}

TEST_F(CudaFusion, AJobGivesTheSameMeshOnEitherBackendAndAfterAFault) {
  const Mesh expected = fuse_demo(cpu::make_backend);
  ASSERT_GT(expected.triangles.size(), 100);
  EXPECT_TRUE(fuse_demo(trusting_backends(gpu)) == expected);
  EXPECT_TRUE(was_on_gpu) << told;
  EXPECT_TRUE(fuse_demo(trusting_backends(gpu), [](int64_t frame) {
                if (frame == 2) shim::inject_fault();
              }) == expected);
  EXPECT_FALSE(was_on_gpu);
  EXPECT_NE(told.find("fusing again on the CPU"), std::string::npos) << told;
}

}  // namespace
}  // namespace depthscope::fusion
