#include <gtest/gtest.h>

#include <random>
#include <semaphore>

#include "checks/chain_cases.h"
#include "cpu/backend.h"
#include "engine/checkpoints.h"
#include "engine/exact_playhead.h"
#include "engine/seeking_playhead.h"
#include "engine/timing.h"
#include "tests/engine/clip.h"
#include "tests/engine/stage_objects.h"

namespace depthscope::testing {
namespace {

// It remembers for so long that a wrong history shows many frames later.
Preset long_memory(float blend = 0.99F) {
  Preset preset = parse_preset("pass = [{type='temporal', hold=255, threshold=0.3}]", "p");
  preset.passes[0].set("blend", blend);
  return preset;
}

OwnedPlane played_to(const Clip& clip, const Preset& preset, int64_t last, int64_t first = 0) {
  Engine engine(cpu::make_backend, 1, nullptr);
  engine.configure(preset, {{"depth"}});
  for (int64_t index = first; index <= last; ++index) engine.push(clip.read(index));
  return OwnedPlane(engine.read("depth"));
}

class Seeking : public ::testing::Test {
 protected:
  Seeking() { engine_.configure(preset_, {{"depth"}}); }

  bool is_exact_at(int64_t index) {
    engine_.push(playhead_.at(index));
    return engine_.finish().front().is_exact;
  }

  OwnedPlane settle_on(int64_t index) {
    while (!is_exact_at(index)) caught_up_.acquire();
    return OwnedPlane(engine_.read("depth"));
  }

  std::shared_ptr<Clip> clip_ = std::make_shared<Clip>();
  Preset preset_ = long_memory();
  Engine engine_{cpu::make_backend, 1, nullptr};
  std::counting_semaphore<> caught_up_{0};
  Rig rig_{clip_};
  SeekingPlayhead playhead_{rig_, {cpu::make_backend, [this] { caught_up_.release(); }, 200000}};
};

TEST_F(Seeking, AnyOrderOfFramesAndEditsSettlesOnWhatPlayingGives) {
  ASSERT_NE(played_to(*clip_, preset_, 149), played_to(*clip_, preset_, 149, 64));
  std::mt19937 random(3);
  int64_t index = 0;
  for (int move = 0; move < 80; ++move) {
    switch (random() % 5) {
      case 0: index = static_cast<int64_t>(random() % 150); break;
      case 1: index = std::max<int64_t>(index - 1, 0); break;
      case 2:
        preset_.passes[0].set("blend", 0.9F + 0.04F * static_cast<float>(random() % 3));
        engine_.configure(preset_, {{"depth"}});
        break;
      default: index = (index + 1) % 150;
    }
    ASSERT_EQ(first_difference(settle_on(index), played_to(*clip_, preset_, index)), "")
        << "move " << move << " to frame " << index;
  }
}

TEST_F(Seeking, PlayingAndEditsAfterHistoryNeedNoReplay) {
  for (int64_t index = 0; index < 70; ++index) ASSERT_TRUE(is_exact_at(index));
  preset_.passes.emplace_back(*find_pass("range_mask"));
  engine_.configure(preset_, {{"depth", "mask"}});
  EXPECT_TRUE(is_exact_at(69));
  EXPECT_EQ(settle_on(69), played_to(*clip_, preset_, 69));
  EXPECT_EQ(settle_on(70), played_to(*clip_, preset_, 70));
}

TEST_F(Seeking, AnObjectIsReplayedFromCheckpoints) {
  const Preset preset = counting();
  engine_.configure(preset, {{"depth"}});
  ASSERT_NE(played_to(*clip_, preset, 100), played_to(*clip_, preset, 100, 64));
  for (const int64_t index : {100, 99, 40, 41, 41, 149, 0})
    EXPECT_EQ(settle_on(index), played_to(*clip_, preset, index)) << index;
}

TEST_F(Seeking, AnObjectThatCannotBeSavedIsExactOnlyWhenPlayedFromTheStart) {
  const Preset preset = counting("from_start");
  engine_.configure(preset, {{"depth"}});
  EXPECT_FALSE(is_exact_at(50));
  EXPECT_FALSE(is_exact_at(51));
  for (int64_t index = 0; index <= 40; ++index) ASSERT_TRUE(is_exact_at(index));
  EXPECT_EQ(settle_on(40), played_to(*clip_, preset, 40));
  EXPECT_FALSE(is_exact_at(32));

  run_range(engine_, clip_, 90, 92, [&](const CameraResult& frame) {
    EXPECT_EQ(OwnedPlane(frame.plane("depth").pixels), played_to(*clip_, preset, frame.index));
  });
}

TEST(History, OutlastsAFocusingLensAndAStreamThatComesAndGoes) {
  const Clip clip;
  const auto after_zoom = [&](float zoom) {
    Engine engine(cpu::make_backend);
    engine.configure(long_memory(), {{"depth"}});
    for (int64_t index = 0; index <= 5; ++index) {
      Frame frame = clip.read(index);
      if (index == 5) frame.depth().camera.fx *= zoom;
      if (index % 2 == 0) frame.remove("infrared");
      engine.push(frame);
    }
    return OwnedPlane(engine.read("depth"));
  };
  ASSERT_NE(clip.read(0).find("infrared"), nullptr);
  EXPECT_EQ(after_zoom(1.002F), played_to(clip, long_memory(), 5));
  EXPECT_EQ(after_zoom(1.5F), played_to(clip, long_memory(), 5, 5));
}

TEST(History, RestartsOnAReconnectionAndWhenTimeRunsBackwards) {
  const Clip clip;
  Engine engine(cpu::make_backend);
  engine.configure(long_memory(), {{"depth"}});
  engine.push(clip.read(8));
  engine.push(clip.read(3));
  EXPECT_EQ(OwnedPlane(engine.read("depth")), played_to(clip, long_memory(), 3, 3));
  Frame after_break = clip.read(4);
  after_break.restarts = true;
  engine.push(after_break);
  EXPECT_EQ(OwnedPlane(engine.read("depth")), played_to(clip, long_memory(), 4, 4));
}

TEST(History, CheckpointsKeepToTheirBudgetAndToTheFocus) {
  const History history{{}, 0, {{1, {OwnedPlane(Kind::mask, {1000, 100})}}}};
  Checkpoints checkpoints(1000000);
  for (int64_t index = 1; index <= 200; ++index) {
    checkpoints.add(7, index, history, index);
    ASSERT_LE(checkpoints.bytes(), 1000000U);
    ASSERT_EQ(checkpoints.nearest(7, index).index, index);
  }
  EXPECT_EQ(checkpoints.nearest(8, 200).index, 0);
}

TEST(Timing, CoversEveryPassThatRunsOnResampledFrames) {
  const std::vector<Frame> frames = frames_to_time(Clip(), 2, 6, Size{48, 20});
  ASSERT_EQ(frames.size(), 4U);
  EXPECT_EQ(frames[0].index, 2);
  EXPECT_EQ(frames[0].find("color")->camera.size, (Size{48, 20}));
  const Preset preset = parse_preset(
      "pass = [{type='temporal'}, {type='blur', enabled=false}, {type='range_mask', name='near'}]",
      "p");
  std::vector<std::string> labels;
  Engine engine(cpu::make_backend);
  for (const PassTiming& pass : time_chain(engine, preset, frames, 3).passes)
    labels.push_back(pass.label);
  EXPECT_EQ(labels, (std::vector<std::string>{"ingest", "temporal", "near"}));
}

TEST(Timing, SummarisesByRank) {
  std::vector<double> times(200);
  std::iota(times.rbegin(), times.rend(), 1);
  EXPECT_EQ(summarise(times).median_ms, 101);
  EXPECT_EQ(summarise(times).p99_ms, 198);
}

}  // namespace
}  // namespace depthscope::testing
