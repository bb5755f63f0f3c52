// The three ways to the screen, and frames along the fastest.

#include <filesystem>
#include <thread>

#include "checks/chain_cases.h"
#include "cpu/backend.h"
#include "engine/engine.h"
#include "interop/read_back.h"
#include "tests/interop/interop_test.h"
#include "tests/support/error_text.h"

namespace depthscope::interop {
namespace {

ptrdiff_t open_files() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
}

class ScreenWay : public InteropTest {
 protected:
  void expect_way(Way way, const std::string& reason) {
    const ScreenPath path = choose();
    EXPECT_EQ(path.way, way) << path.reason;
    EXPECT_EQ(path.backend->name(), way == Way::cpu ? "cpu" : "cuda");
    EXPECT_NE(path.reason.find(reason), std::string::npos) << path.reason;
  }
};

TEST_F(ScreenWay, IsZeroCopyWhenTheUuidsMatch) {
  expect_way(Way::zero_copy, "passed its self-test");
  EXPECT_EQ(choose(BackendRequest::cpu).way, Way::cpu);
}

TEST_F(ScreenWay, GoesThroughTheHostWhenTheDisplayIsOnAnotherGpu) {
  shim::settings().uuid.back() ^= 1;
  expect_way(Way::host_copy, "Vulkan cannot draw with Emulated GPU");
}

TEST_F(ScreenWay, GoesThroughTheHostWithoutSharedTimelines) {
  shim::settings().imports_timelines = false;
  expect_way(Way::host_copy, "cannot import timeline semaphores");

  // lavapipe as it is.
  const render::Instance plain;
  const ScreenPath path = choose_screen_path(plain, {}, BackendRequest::cuda);
  EXPECT_EQ(path.way, Way::host_copy);
  EXPECT_TRUE(path.reason.ends_with("cannot export timeline semaphores")) << path.reason;
}

TEST_F(ScreenWay, GoesThroughTheHostAndLeaksNoFileWhenAnImportIsRefused) {
  shim::settings().refuses_images = true;
  const ptrdiff_t before = open_files();
  expect_way(Way::host_copy, "zero-copy self-test: CUDA could not import an image");
  EXPECT_EQ(open_files(), before);
}

TEST_F(ScreenWay, GoesThroughTheHostWhenSurfacesAreSilentlyWrong) {
  shim::settings().mirrors_surfaces = true;
  expect_way(Way::host_copy,
             "zero-copy self-test: the kernel 'ingest_depth + scale_offset + temporal' disagrees");
}

TEST_F(ScreenWay, IsTestedAtEachStartThoughItsKernelsAreTrusted) {
  expect_way(Way::zero_copy, "passed its self-test");
  shim::settings().mirrors_surfaces = true;
  expect_way(Way::host_copy, "zero-copy self-test: 'depth' of frame 2 differs from the CPU's");
  shim::settings().skips_last_block = true;
  expect_way(Way::cpu, "failed the self-test: 'depth' of frame 0 differs from the CPU's");
}

TEST_F(ScreenWay, IsTheCpuWhenKernelsAreSilentlyWrong) {
  shim::settings().skips_last_block = true;
  expect_way(Way::cpu,
             "failed the self-test: the kernel 'ingest_depth + scale_offset + temporal' disagrees");
}

TEST_F(ScreenWay, IsTheCpuWhenTheSelfTestFaults) {
  shim::settings().calls_until_fault = 100;
  expect_way(Way::cpu, "an injected fault");
}

TEST_F(ScreenWay, IsTheCpuWithoutADriverUnlessCudaIsAskedFor) {
  shim::settings() = {.driver_version = 0, .probe_status = 35};
  expect_way(Way::cpu, "no NVIDIA driver is installed");
  EXPECT_EQ(testing::error_text([&] { choose(BackendRequest::cuda); }),
            "--backend cuda cannot be had: no NVIDIA driver is installed; use --backend cpu");
}

class ZeroCopy : public InteropTest {
 protected:
  ZeroCopy() { want({"depth", "color", "mask"}); }

  void want(const std::vector<std::string>& planes) {
    engine.configure(preset, {planes});
    reference.configure(preset, {planes});
  }

  // Returns what the CPU makes of the frame.
  std::vector<OwnedPlane> produce(Size size = {21, 9}) {
    Frame frame = random_frames({size, 1, ++seed}).front();
    frame.index = frame.depth().stamp_ns = seed;
    reference.push(frame);
    engine.stage_next(frame);
    path.handoff->run(*path.backend, engine.plan(), frame);
    std::vector<OwnedPlane> planes;
    for (const std::string& name : reference.request().wanted) {
      planes.emplace_back(reference.read(name));
    }
    return planes;
  }

  ShownFrame draw() { return read_back(*path.device, *path.queue, *path.handoff); }

  void play(int frames, Size size = {21, 9}) {
    for (int i = 0; i < frames; ++i) {
      const std::vector<OwnedPlane> expected = produce(size);
      ASSERT_TRUE(draw().planes == expected) << "frame " << seed;
    }
  }

  ScreenPath path = choose();
  Preset preset = parse_preset("[[pass]]\ntype = 'temporal'\nthreshold = 0.5", "test");
  Engine engine{path.backend}, reference{cpu::make_backend()};
  uint32_t seed = 0;
};

TEST_F(ZeroCopy, NeitherCopiesToTheHostNorAllocatesOnceWarm) {
  play(8);
  const shim::Counts warm = shim::counts();
  play(12);
  EXPECT_EQ(shim::counts().downloads, warm.downloads);
  EXPECT_EQ(shim::counts().allocations, warm.allocations);
  EXPECT_EQ(shim::counts().graphs, warm.graphs);
}

TEST_F(ZeroCopy, ShowsTheNewestFrameAsOftenAsItIsDrawn) {
  EXPECT_EQ(draw().index, -1);
  for (int round = 0; round < 8; ++round) {
    std::vector<OwnedPlane> newest;
    for (int i = 0; i <= round % 3; ++i) newest = produce();
    for (int i = 0; i <= round % 2; ++i) ASSERT_TRUE(draw().planes == newest) << round;
  }
}

TEST_F(ZeroCopy, FollowsChangesOfSizeAndOfPlanesWithoutLeaking) {
  play(4);
  const ptrdiff_t files = open_files();
  for (const Size size : {Size{1, 1}, Size{333, 7}, Size{64, 33}}) {
    for (const auto& planes : std::vector<std::vector<std::string>>{
             {"mask", "depth"}, {"raw_depth", "depth", "color"}, {"depth", "color", "mask"}}) {
      want(planes);
      play(4, size);
    }
  }
  EXPECT_EQ(open_files(), files);
}

TEST_F(ZeroCopy, KeepsFramesWholeBetweenTwoThreads) {
  constexpr int last = 120;
  std::vector<std::vector<OwnedPlane>> expected(last + 1);
  std::vector<ShownFrame> shown;
  std::thread producer([&] {
    for (int index = 1; index <= last; ++index) {
      expected[index] = produce({9 + index / 40, 5});
      std::this_thread::yield();
    }
  });
  while (shown.empty() || shown.back().index < last) {
    // This submission is left in flight.
    render::Submission& submission = path.queue->begin();
    path.handoff->acquire(submission);
    path.handoff->release(submission);
    path.queue->submit();
    shown.push_back(draw());
  }
  producer.join();
  for (const ShownFrame& frame : shown) {
    ASSERT_TRUE(frame.index < 0 || frame.planes == expected[frame.index]) << frame.index;
  }
}

TEST_F(ZeroCopy, ServesEachCameraOfARigApart) {
  const std::shared_ptr<Backend> second = path.make_backend();
  const std::unique_ptr<Handoff> handoff = path.make_handoff(second);
  Engine second_engine(second);
  second_engine.configure(preset, {{"depth"}});
  for (const Frame& frame : random_frames({{12, 5}, 5})) {
    play(1);
    second_engine.stage_next(frame);
    handoff->run(*second, second_engine.plan(), frame);
    EXPECT_TRUE(read_back(*path.device, *path.queue, *handoff).planes.at(0) ==
                OwnedPlane(second_engine.read("depth")));
  }
}

// Each value stops a steady frame at another of its calls to CUDA.
class FaultOnScreen : public ZeroCopy, public ::testing::WithParamInterface<int> {};

TEST_P(FaultOnScreen, LeavesTheLastFrameOnShowAndCarriesOnWithTheCpu) {
  play(6);
  const ShownFrame last = draw();
  shim::settings().calls_until_fault = GetParam();
  EXPECT_THROW(produce(), MovedToCpu);
  EXPECT_TRUE(draw().planes == last.planes);

  EXPECT_EQ(path.backend->name(), "cpu");
  reference.reset();
  play(4);
  const std::shared_ptr<Backend> later = path.make_backend();
  EXPECT_EQ(later->name(), "cpu");
  EXPECT_NE(path.make_handoff(later), nullptr);
}

// The wait for Vulkan, the upload, the launch, the signal, and the wait for the stream.
INSTANTIATE_TEST_SUITE_P(At, FaultOnScreen, ::testing::Values(1, 5, 12, 14, 15, 16));

}  // namespace
}  // namespace depthscope::interop
