// No kernel's results are used before it has agreed with the CPU on that card.

#include <fstream>
#include <regex>

#include "engine/engine.h"
#include "engine/kernel_trust.h"
#include "engine/self_test.h"
#include "tests/cuda/cuda_test.h"

namespace depthscope::cuda {
namespace {

class Trust : public shim::StandInTest {
 protected:
  Engine start(const char* passes, Outlet outlet = Outlet::planes) {
    Engine engine(trusting_backends(device, outlet), 1,
                  [this](const std::string& warning) { told = warning; });
    engine.configure(parse_preset(passes, "test"), {{"mask"}});
    engine.recovering([&] { engine.chain().stage_again(frame); });
    return engine;
  }

  // Starting runs kernels only to check them.
  bool checks_on_starting(const char* passes, Outlet outlet = Outlet::planes) {
    const int before = shim::counts().kernels_run;
    EXPECT_EQ(start(passes, outlet).backend().name(), "cuda") << told;
    return shim::counts().kernels_run > before;
  }

  static constexpr const char* plain = "pass = []";
  static constexpr const char* with_warps = "pass = [{type = 'components', min_area = 1}]";
  Device device = survey_devices().devices.at(0);
  Frame frame = random_frames({.size = {70, 35}, .count = 1}).front();
  std::string told;
};

TEST_F(Trust, TheChecksRunEveryFunctionThatNvccCompiled) {
  for (int kernel = 0; kernel < std::ssize(kernel_types()); ++kernel)
    EXPECT_NO_THROW(check_kernel(device, kernel, Outlet::surfaces_too, {9, 7}))
        << kernel_name(kernel);
  std::ifstream symbols(DEPTHSCOPE_KERNEL_SYMBOLS);
  const std::regex kernel(R"( [tTW] (void )?depthscope::cuda::[^<]*::\w+_kernel[<(].*\)$)");
  size_t compiled = 0;
  for (std::string line; std::getline(symbols, line);)
    compiled += std::regex_search(line, kernel) ? 1 : 0;
  EXPECT_EQ(shim::counts().functions_run.size(), compiled);
}

TEST_F(Trust, AKernelThatDisagreesIsNamedAndItsChainRunsOnTheCpu) {
  shim::settings().garbles_warps = true;
  EXPECT_EQ(start(plain).backend().name(), "cuda");

  Engine engine = start(with_warps), reference(cpu::make_backend);
  EXPECT_EQ(engine.backend().name(), "cpu");
  EXPECT_TRUE(
      engine.gpu_fault().starts_with("the kernel 'components' disagrees with the CPU on Emulated"))
      << told;
  EXPECT_TRUE(told.ends_with(engine.gpu_fault()));
  reference.configure(engine.chain().preset(), engine.chain().request());
  for (Engine* each : {&engine, &reference}) each->push(frame);
  EXPECT_TRUE(OwnedPlane(engine.read("mask")) == OwnedPlane(reference.read("mask")));

  shim::settings().garbles_warps = false;
  EXPECT_TRUE(checks_on_starting(with_warps));
}

TEST_F(Trust, APassThatIsAddedLaterIsCheckedToo) {
  shim::settings().garbles_warps = true;
  Engine engine = start(plain);
  engine.push(frame);
  engine.configure(parse_preset(with_warps, "test"), {{"mask"}});
  engine.push(frame);
  EXPECT_EQ(engine.backend().name(), "cpu");
}

TEST_F(Trust, IsRememberedForOneCardDriverAndBuild) {
  ASSERT_FALSE(device.build.empty());
  EXPECT_TRUE(checks_on_starting(plain));
  EXPECT_FALSE(checks_on_starting(plain));
  device.uuid.back() ^= 1;
  EXPECT_TRUE(checks_on_starting(plain));
  device.driver += ".1";
  EXPECT_TRUE(checks_on_starting(plain));
  device.build += "0";
  EXPECT_TRUE(checks_on_starting(plain));
  EXPECT_FALSE(checks_on_starting(plain));
}

TEST_F(Trust, InPlanesIsNoneInSurfaces) {
  shim::settings().mirrors_surfaces = true;
  EXPECT_TRUE(checks_on_starting(plain));
  EXPECT_EQ(start(plain, Outlet::surfaces_too).backend().name(), "cpu");
  EXPECT_NE(told.find("(in a surface, at"), std::string::npos) << told;
}

TEST_F(Trust, IsEarnedAtEachStartWhereNothingCanBeRemembered) {
  setenv("XDG_CACHE_HOME", "/dev/null", 1);
  EXPECT_TRUE(checks_on_starting(plain));
  EXPECT_TRUE(checks_on_starting(plain));
}

TEST_F(Trust, TheSelfTestFindsAGraphUpdateThatDoesNothing) {
  shim::settings().ignores_graph_updates = true;
  EXPECT_TRUE(problem_of(device).ends_with("'depth' of frame 6 differs from the CPU's"))
      << problem_of(device);
}

}  // namespace
}  // namespace depthscope::cuda
