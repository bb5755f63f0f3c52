// All of gpu-check's logic, emulated and at a small scale.

#include "gpu_check/gpu_check.h"

#include "checks/chain_cases.h"
#include "engine/engine.h"
#include "tests/interop/interop_test.h"

namespace depthscope::gpu_check {
namespace {

class GpuCheck : public interop::InteropTest {
 protected:
  bool run_all() { return run(scale, {.instance = &instance}, report); }

  // What the first line with this label says.
  std::string said_of(const std::string& label) const {
    const size_t at = text.find("  " + label + "  ");
    if (at == std::string::npos) return "nothing, in:\n" + text;
    const size_t start = text.find_first_not_of(' ', at + label.size() + 2);
    return text.substr(start, text.find('\n', start) - start);
  }

  Scale scale{.kernel_size = {5, 3},
              .pass_sizes = {},
              .large_pass_size = {5, 3},
              .random_chains = 2,
              .screen_frames = 16,
              .screen_sizes = {{21, 9}, {8, 11}},
              .picture_size = {40, 30},
              .front_size = {35, 11},
              .chain_size = {35, 11},
              .camera_size = {9, 5},
              .blend_size = {16, 9},
              .timed_frames = 4,
              .fused_voxel_m = 0.4F};
  std::string text;
  Report report{[this](const std::string& line) { text += line + "\n"; }};
};

TEST_F(GpuCheck, PassesAndGivesNoTimeWhenEmulated) {
  EXPECT_TRUE(run_all()) << text;
  EXPECT_TRUE(text.starts_with("EMULATED") && text.ends_with("checks hold (EMULATED)\n")) << text;
  EXPECT_EQ(said_of("temporal"), "ok");
  EXPECT_EQ(said_of("kernel sdf + feather"), "ok");
  EXPECT_EQ(said_of("tensors in and out, in stream order"), "ok");
  EXPECT_EQ(said_of("way"), "CUDA, zero-copy");
  EXPECT_EQ(said_of("view of mesh"), "ok");
  EXPECT_EQ(said_of("all show the same bytes"), "ok");
  EXPECT_EQ(said_of("frames a second each, while drawn"), "not measured");
  EXPECT_EQ(said_of("8 frames of 8x11"), "ok");
  EXPECT_EQ(said_of("the plain kernels give the same bytes"), "ok");
  EXPECT_EQ(said_of("time over the copy"), "not measured");
  EXPECT_EQ(said_of("frames a second each, with the upload"), "not measured");
  EXPECT_EQ(said_of("a rig with distorted lenses"), "ok");
  EXPECT_EQ(said_of("the timed volume equals the CPU's"), "ok");
  EXPECT_EQ(said_of("a frame, with colour and the wait"), "not measured");
  EXPECT_EQ(text.find(" ms"), std::string::npos) << text;
}

TEST_F(GpuCheck, ExchangesTensorsWithPaddedRows) {
  scale.camera_size = {70, 9};
  check_exchange(cuda::survey_devices().devices.at(0), scale, report);
  EXPECT_EQ(said_of("tensors in and out, in stream order"), "ok");
}

TEST_F(GpuCheck, FailsWhenSurfacesAreWrong) {
  shim::settings().mirrors_surfaces = true;
  EXPECT_FALSE(run_all());
  EXPECT_TRUE(said_of("temporal").starts_with("FAILED: temporal: surface")) << text;
  EXPECT_TRUE(said_of("zero-copy works, where it is on offer").starts_with("FAILED")) << text;
  EXPECT_EQ(said_of("way"), "CUDA, copied through the host");
  EXPECT_TRUE(said_of("the plain kernels give the same bytes").starts_with("FAILED")) << text;
}

TEST_F(GpuCheck, FindsWrongFramesThatComeAfterTheSelfTest) {
  check_screen({.instance = &instance}, scale, report);  // after which the kernels are trusted
  text.clear();
  Report spoiling([this](const std::string& line) {
    text += line + "\n";
    if (line.starts_with("  way")) shim::settings().mirrors_surfaces = true;
  });
  check_screen({.instance = &instance}, scale, spoiling);
  EXPECT_TRUE(said_of("8 frames of 21x9").starts_with("FAILED: 'color' of frame 2")) << text;
  for (const char* view :
       {"colour", "depth", "mask", "field", "tensor", "difference", "points", "mesh"})
    EXPECT_TRUE(said_of(std::string("view of ") + view).starts_with("FAILED: at (")) << text;
}

TEST_F(GpuCheck, PassesWhereTheDisplayIsOnAnotherGpu) {
  shim::settings().uuid.back() ^= 1;
  check_screen({.instance = &instance}, scale, report);
  EXPECT_TRUE(report.conclude()) << text;
  EXPECT_EQ(said_of("way"), "CUDA, copied through the host");
}

TEST_F(GpuCheck, EndsTheTrustInKernelsWhenOneIsWrong) {
  const auto backend_with_components = [] {
    Engine engine(choose_backend(BackendRequest::automatic).make_backend);
    engine.configure(parse_preset("pass = [{type = 'components'}]", "test"), {{"mask"}});
    engine.push(random_frames({{5, 3}, 1}).front());
    return engine.backend().name();
  };
  ASSERT_EQ(backend_with_components(), "cuda");
  shim::settings().garbles_warps = true;
  EXPECT_FALSE(run_all());
  EXPECT_EQ(backend_with_components(), "cpu");
}

TEST_F(GpuCheck, CountsTheBytesOfTheFrontEnd) {
  scale.front_size = {200, 100};
  count_work(scale, report);
  // 5 of raw pixels, 8 of history, 4 of the colour plane and 8 of surfaces.
  EXPECT_EQ(said_of("a frame"), "2 launches,   0.5 MB (25.0 bytes a pixel)");
}

}  // namespace
}  // namespace depthscope::gpu_check
