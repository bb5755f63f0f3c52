// Choosing CUDA for work with no display, and losing it midway.

#include <future>

#include "cpu/backend.h"
#include "engine/backend_choice.h"
#include "engine/exact_playhead.h"
#include "engine/kernel_trust.h"
#include "engine/seeking_playhead.h"
#include "tests/cuda_shim/stand_in_test.h"
#include "tests/engine/clip.h"
#include "tests/support/error_text.h"

namespace depthscope {
namespace {

using Choice = shim::StandInTest;

TEST_F(Choice, IsCudaOnlyAfterItsSelfTest) {
  EXPECT_EQ(choose_backend(BackendRequest::cpu).make_backend()->name(), "cpu");
  EXPECT_EQ(shim::counts().kernels_run, 0);
  EXPECT_EQ(choose_backend(BackendRequest::automatic).make_backend()->name(), "cuda");

  shim::settings().skips_last_block = true;
  const BackendChoice choice = choose_backend(BackendRequest::automatic);
  EXPECT_EQ(choice.make_backend()->name(), "cpu");
  EXPECT_EQ(choice.reason,
            "Emulated GPU (host shim) failed its self-test: 'depth' of frame 0 differs from the "
            "CPU's");
  EXPECT_EQ(testing::error_text([] { choose_backend(BackendRequest::cuda); }),
            "--backend cuda cannot be had: " + choice.reason + "; use --backend cpu");
}

class Fallback : public shim::StandInTest {
 protected:
  Engine engine_on(const BackendMaker& make_backend, size_t cameras = 1) {
    Engine engine(make_backend, cameras, [this](const std::string& /*text*/) { ++times_told; });
    engine.configure(preset, {{"depth"}});
    return engine;
  }

  static BackendMaker gpu() { return trusting_backends(cuda::survey_devices().devices.at(0)); }

  std::vector<OwnedPlane> export_from_frame_3(Engine& engine) const {
    const Rig rig({{"a", source}, {"b", source}});
    ExactPlayhead playhead(rig, {});
    std::vector<OwnedPlane> planes;
    for (int64_t index = 3; index < 6; ++index) {
      engine.push(playhead.at(index));
      for (const CameraResult& result : engine.deliver())
        planes.emplace_back(result.plane("depth").pixels);
    }
    return planes;
  }

  std::shared_ptr<const Source> source =
      std::make_shared<testing::Clip>(random_frames({.size = {9, 7}, .count = 8}));
  Preset preset = parse_preset("[[pass]]\ntype = 'temporal'\nthreshold = 0.5\nhold = 2", "test");
  int times_told = 0;
  Engine reference = engine_on(cpu::make_backend);
};

TEST_F(Fallback, ARigsExportIsExactWhicheverCallFails) {
  Engine on_cpu = engine_on(cpu::make_backend, 2);
  const std::vector<OwnedPlane> expected = export_from_frame_3(on_cpu);
  int calls = 1;
  for (;; ++calls) {
    shim::restart();
    times_told = 0;
    const BackendMaker make_backend = gpu();
    shim::settings().calls_until_fault = calls;
    Engine engine = engine_on(make_backend, 2);
    ASSERT_TRUE(export_from_frame_3(engine) == expected) << "after a fault in call " << calls;
    if (shim::settings().calls_until_fault > 0) break;
    ASSERT_EQ(engine.chain(0).backend()->name(), "cpu") << calls;
    ASSERT_EQ(engine.chain(1).backend()->name(), "cpu");
    ASSERT_EQ(times_told, 1);
  }
  shim::settings().calls_until_fault = 0;
  EXPECT_GT(calls, 160);
}

TEST_F(Fallback, ALiveStreamStartsItsHistoryAfresh) {
  for (const bool fails_before_push : {true, false}) {
    shim::restart();
    Engine engine = engine_on(gpu());
    for (int64_t index = 0; index < 3; ++index) engine.push(source->read(index));
    reference.reset();
    for (int64_t index = 3; index < 6; ++index) {
      if (index == 3 && fails_before_push) shim::inject_fault();
      engine.push(source->read(index));
      if (index == 3) shim::inject_fault();
      reference.push(source->read(index));
      EXPECT_TRUE(OwnedPlane(engine.read("depth")) == OwnedPlane(reference.read("depth")));
    }
  }
}

TEST_F(Fallback, AFrameWhosePixelsWereOnlyLentIsNotReadAgain) {
  Engine engine = engine_on(gpu());
  Frame lent = source->read(0);
  lent.depth().owner = nullptr;
  engine.push(lent);
  shim::inject_fault();
  EXPECT_TRUE(
      testing::error_text([&] { engine.read("depth"); }).starts_with("this frame was lost"));
  for (Engine* each : {&engine, &reference}) each->push(source->read(1));
  EXPECT_TRUE(OwnedPlane(engine.read("depth")) == OwnedPlane(reference.read("depth")));
}

TEST_F(Fallback, PlaybackIsMarkedInexactUntilItsHistoryIsReplayed) {
  Engine engine = engine_on(gpu());
  std::promise<void> caught_up;
  std::once_flag once;
  const Rig rig(source);
  SeekingPlayhead playhead(rig,
                           {gpu(), [&] { std::call_once(once, [&] { caught_up.set_value(); }); }});
  const auto show = [&](int64_t index) {
    engine.push(playhead.at(index));
    return engine.finish().front().is_exact;
  };
  for (int64_t index = 0; index < 5; ++index) EXPECT_TRUE(show(index));
  shim::inject_fault();
  EXPECT_FALSE(show(5));
  caught_up.get_future().wait();
  EXPECT_TRUE(show(5));
  for (int64_t index = 0; index <= 5; ++index) reference.push(source->read(index));
  EXPECT_TRUE(OwnedPlane(engine.read("depth")) == OwnedPlane(reference.read("depth")));
  EXPECT_EQ(times_told, 1);
}

}  // namespace
}  // namespace depthscope
