// Choosing CUDA for work with no display, and losing it midway.

#include <future>

#include "checks/random_frames.h"
#include "cpu/backend.h"
#include "engine/backend_choice.h"
#include "engine/fallback_backend.h"
#include "engine/run_range.h"
#include "engine/seeker.h"
#include "tests/cuda_shim/stand_in_test.h"
#include "tests/support/error_text.h"

namespace depthscope {
namespace {

using Choice = shim::StandInTest;

TEST_F(Choice, IsCudaOnlyAfterItsSelfTest) {
  EXPECT_EQ(choose_backend(BackendRequest::cpu).backend->name(), "cpu");
  EXPECT_EQ(shim::counts().kernels_run, 0);
  EXPECT_EQ(choose_backend(BackendRequest::automatic).backend->name(), "cuda");

  shim::settings().skips_last_block = true;
  const BackendChoice choice = choose_backend(BackendRequest::automatic);
  EXPECT_EQ(choice.backend->name(), "cpu");
  EXPECT_EQ(choice.reason,
            "Emulated GPU (host shim) failed its self-test: 'depth' of frame 0 differs from the "
            "CPU's");
  EXPECT_EQ(testing::error_text([] { choose_backend(BackendRequest::cuda); }),
            "--backend cuda cannot be had: " + choice.reason + "; use --backend cpu");
}

class Frames : public Source {
 public:
  [[nodiscard]] const SourceInfo& info() const override { return info_; }
  [[nodiscard]] int64_t stamp_ns(int64_t index) const override { return read(index).stamp_ns(); }
  [[nodiscard]] Frame read(int64_t index) const override { return frames_.at(index); }

 private:
  std::vector<Frame> frames_ = random_frames({.size = {9, 7}, .count = 8});
  SourceInfo info_{.frames = 8, .shape = frames_[0].shape()};
};

class Fallback : public shim::StandInTest {
 protected:
  Engine engine_on(std::shared_ptr<Backend> backend) const {
    Engine engine(std::move(backend));
    engine.configure(preset, {{"depth"}});
    return engine;
  }

  std::shared_ptr<Backend> gpu() {
    return std::make_shared<FallbackBackend>(cuda::survey_devices().devices.at(0),
                                             [this](const auto& /*cause*/) { ++times_told; });
  }

  std::vector<OwnedPlane> export_from_frame_3(Engine& engine) const {
    std::vector<OwnedPlane> planes;
    run_range(engine, source, 3, 8,
              [&](const Frame&) { planes.emplace_back(engine.read("depth")); });
    return planes;
  }

  std::shared_ptr<const Source> source = std::make_shared<Frames>();
  Preset preset = parse_preset("[[pass]]\ntype = 'temporal'\nthreshold = 0.5\nhold = 2", "test");
  Engine reference = engine_on(cpu::make_backend());
  std::vector<OwnedPlane> expected = export_from_frame_3(reference);
  int times_told = 0;
};

TEST_F(Fallback, AnExportIsExactWhicheverCallFails) {
  int calls = 1;
  for (;; ++calls) {
    shim::restart();
    times_told = 0;
    Engine engine = engine_on(gpu());
    shim::settings().calls_until_fault = calls;
    engine.prepare(source->info().shape);
    ASSERT_TRUE(export_from_frame_3(engine) == expected) << "after a fault in call " << calls;
    if (shim::settings().calls_until_fault > 0) break;
    ASSERT_EQ(engine.backend().name(), "cpu");
    ASSERT_EQ(times_told, 1);
  }
  EXPECT_GT(calls, 80);
}

TEST_F(Fallback, ALiveStreamStartsItsHistoryAfresh) {
  Engine engine = engine_on(gpu());
  for (int64_t index = 0; index < 3; ++index) engine.push(source->read(index));
  shim::inject_fault();
  reference.reset();
  for (int64_t index = 3; index < 6; ++index) {
    despite_gpu_failure([&] { engine.push(source->read(index)); });
    reference.push(source->read(index));
    EXPECT_TRUE(OwnedPlane(engine.read("depth")) == OwnedPlane(reference.read("depth")));
  }
}

TEST_F(Fallback, PlaybackIsMarkedInexactUntilItsHistoryIsReplayed) {
  Engine engine = engine_on(gpu());
  std::promise<void> caught_up;
  std::once_flag once;
  Seeker seeker(engine, source,
                {cpu::make_backend, [&] { std::call_once(once, [&] { caught_up.set_value(); }); }});
  const auto show = [&](int64_t index) {
    const bool is_exact = seeker.stage(source->read(index));
    engine.backend().run(source->read(index));
    return is_exact;
  };
  for (int64_t index = 0; index < 5; ++index) EXPECT_TRUE(show(index));
  shim::inject_fault();
  EXPECT_THROW(show(5), MovedToCpu);
  EXPECT_FALSE(show(5));
  caught_up.get_future().wait();
  EXPECT_TRUE(show(5));
  EXPECT_TRUE(OwnedPlane(engine.read("depth")) == expected.at(5 - 3));
}

}  // namespace
}  // namespace depthscope
