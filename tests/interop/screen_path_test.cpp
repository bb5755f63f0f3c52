// The three ways to the screen, and frames along the fastest.

#include <deque>
#include <filesystem>
#include <thread>

#include "checks/chain_cases.h"
#include "cpu/backend.h"
#include "cuda/backend.h"
#include "engine/engine.h"
#include "interop/read_back.h"
#include "tests/engine/stage_objects.h"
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
    EXPECT_EQ(path.make_backend()->name(), way == Way::cpu ? "cpu" : "cuda");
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
    engine.push({.frames = {frame}}, handoff.get());
    engine.finish();
    std::vector<OwnedPlane> planes;
    for (const std::string& name : reference.chain().request().wanted) {
      planes.emplace_back(reference.read(name));
    }
    return planes;
  }

  ShownFrame draw() { return read_back(*path.device, *path.queue, *handoff); }

  void play(int frames, Size size = {21, 9}) {
    for (int i = 0; i < frames; ++i) {
      const std::vector<OwnedPlane> expected = produce(size);
      ASSERT_TRUE(draw().planes == expected) << "frame " << seed;
    }
  }

  ScreenPath path = choose();
  Preset preset = parse_preset("[[pass]]\ntype = 'temporal'\nthreshold = 0.5", "test");
  std::unique_ptr<Handoff> handoff = path.make_handoff(1);
  Engine engine{path.make_backend, 1, nullptr}, reference{cpu::make_backend, 1, nullptr};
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
    handoff->acquire(submission);
    handoff->release(submission);
    path.queue->submit();
    shown.push_back(draw());
  }
  producer.join();
  for (const ShownFrame& frame : shown) {
    ASSERT_TRUE(frame.index < 0 || frame.planes == expected[frame.index]) << frame.index;
  }
}

TEST_F(ZeroCopy, ServesEachCameraOfARigApart) {
  const std::unique_ptr<Handoff> of_two = path.make_handoff(2);
  Engine rig(path.make_backend, 2);
  rig.configure(preset, {{"depth"}});
  const std::vector<Frame> others = random_frames({{7, 9}, 5, 2});
  for (const Frame& frame : random_frames({{12, 5}, 5})) {
    rig.push({.frames = {frame, others[frame.index]}}, of_two.get());
    const depthscope::Delivery& delivery = rig.deliver();
    for (size_t camera = 0; camera < delivery.size(); ++camera)
      EXPECT_TRUE(read_back(*path.device, *path.queue, *of_two, camera).planes.at(0) ==
                  OwnedPlane(delivery[camera].plane("depth").pixels));
  }
}

TEST_F(ZeroCopy, AnObjectSplitsTheGraphAndItsImageReachesTheScreen) {
  preset = testing::counting();
  engine.measure_stages(true);
  want({"counter.in", "counter.out", "depth"});
  play(8);
  const shim::Counts warm = shim::counts();
  play(6);
  EXPECT_EQ(engine.backend().name(), "cuda") << engine.gpu_fault();
  EXPECT_EQ(shim::counts().allocations, warm.allocations);
  EXPECT_EQ(shim::counts().graphs, warm.graphs);
  EXPECT_EQ(engine.finish().front().times.size(), 3U);
}

TEST_F(ZeroCopy, ResultsInEitherMemoryOutliveLaterFramesAndThenAreUsedAgain) {
  std::deque<std::tuple<Result, Result, OwnedPlane>> held;
  int allocations_when_warm = 0;
  for (int round = 0; round < 16; ++round) {
    if (round == 8) allocations_when_warm = shim::counts().allocations;
    const OwnedPlane expected = produce().front();
    draw();
    held.emplace_back(engine.read("depth"), engine.deliver_plane("depth", 0, Place::device).pixels,
                      expected);
    if (held.size() < 4) continue;
    const auto& [on_host, on_device, then] = held.front();
    EXPECT_TRUE(OwnedPlane(on_host) == then);
    const OwnedPlane fetched(Kind::depth, on_device.size);
    void* stream = dynamic_cast<const cuda::Backend&>(engine.backend()).stream();
    cuda::download({on_device.row(0), on_device.size, on_device.pitch, {Sample::f32}, true, stream},
                   fetched.view().row(0));
    EXPECT_TRUE(fetched == then);
    held.pop_front();
  }
  EXPECT_EQ(shim::counts().allocations, allocations_when_warm);
}

// Each value stops a steady frame at another of its calls to CUDA.
class FaultOnScreen : public ZeroCopy, public ::testing::WithParamInterface<int> {};

TEST_P(FaultOnScreen, ShowsThatFrameAndTheRestFromTheCpu) {
  play(6);
  shim::settings().calls_until_fault = GetParam();
  reference.reset();
  play(1);
  EXPECT_EQ(engine.backend().name(), "cpu");
  play(4);
  EXPECT_EQ(Engine(path.make_backend, 1, nullptr).backend().name(), "cpu");
}

// The wait for Vulkan, the upload, the launch, the signal, and the wait for the stream.
INSTANTIATE_TEST_SUITE_P(At, FaultOnScreen, ::testing::Values(1, 5, 12, 14, 15, 16));

}  // namespace
}  // namespace depthscope::interop
