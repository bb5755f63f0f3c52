#include <gtest/gtest.h>

#include <random>
#include <semaphore>

#include "checks/chain_cases.h"
#include "cpu/backend.h"
#include "engine/checkpoints.h"
#include "engine/seeker.h"
#include "engine/timing.h"

namespace depthscope::testing {
namespace {

class Clip final : public Source {
 public:
  Clip() { info_ = {.frames = std::ssize(frames_), .shape = frames_[0].shape()}; }
  [[nodiscard]] const SourceInfo& info() const override { return info_; }
  [[nodiscard]] int64_t stamp_ns(int64_t index) const override { return frames_[index].stamp_ns(); }
  [[nodiscard]] Frame read(int64_t index) const override { return frames_.at(index); }

 private:
  std::vector<Frame> frames_ = random_frames({.size = {24, 16}, .count = 150});
  SourceInfo info_;
};

// It remembers for so long that a wrong history shows many frames later.
Preset long_memory(float blend = 0.99F) {
  Preset preset = parse_preset("pass = [{type='temporal', hold=255, threshold=0.3}]", "p");
  preset.passes[0].set("blend", blend);
  return preset;
}

OwnedPlane played_to(const Clip& clip, const Preset& preset, int64_t last, int64_t first = 0) {
  Engine engine(cpu::make_backend());
  engine.configure(preset, {{"depth"}});
  for (int64_t index = first; index <= last; ++index) engine.push(clip.read(index));
  return OwnedPlane(engine.read("depth"));
}

class Seeking : public ::testing::Test {
 protected:
  Seeking() { engine_.configure(preset_, {{"depth"}}); }

  OwnedPlane settle_on(int64_t index) {
    const Frame frame = clip_->read(index);
    while (!seeker_.stage(frame)) {
      engine_.backend().run(frame);
      caught_up_.acquire();
    }
    engine_.backend().run(frame);
    return OwnedPlane(engine_.read("depth"));
  }

  std::shared_ptr<Clip> clip_ = std::make_shared<Clip>();
  Preset preset_ = long_memory();
  Engine engine_{cpu::make_backend()};
  std::counting_semaphore<> caught_up_{0};
  Seeker seeker_{engine_, clip_, {cpu::make_backend, [this] { caught_up_.release(); }, 200000}};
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
  for (int64_t index = 0; index < 70; ++index) {
    const Frame frame = clip_->read(index);
    ASSERT_TRUE(seeker_.stage(frame));
    engine_.backend().run(frame);
  }
  preset_.passes.emplace_back(*find_pass("range_mask"));
  engine_.configure(preset_, {{"depth", "mask"}});
  EXPECT_TRUE(seeker_.stage(clip_->read(69)));
  EXPECT_EQ(settle_on(69), played_to(*clip_, preset_, 69));
  EXPECT_EQ(settle_on(70), played_to(*clip_, preset_, 70));
}

TEST(History, RestartsOnAReconnectionAndWhenTimeRunsBackwards) {
  const Clip clip;
  Engine engine(cpu::make_backend());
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
  for (const PassTiming& pass : time_chain(cpu::make_backend(), preset, frames, 3).passes)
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
