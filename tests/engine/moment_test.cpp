#include <gtest/gtest.h>

#include "checks/chain_cases.h"
#include "cpu/backend.h"
#include "engine/exact_playhead.h"
#include "tests/engine/clip.h"
#include "tests/engine/stage_objects.h"
#include "tests/support/error_text.h"

namespace depthscope::testing {
namespace {

Preset steadying() {
  return parse_preset("pass = [{type = 'temporal', hold = 255, threshold = 0.3}]", "test");
}

std::vector<OwnedPlane> run_alone(const std::vector<Frame>& frames) {
  Engine engine(cpu::make_backend);
  engine.configure(steadying(), {{"depth"}});
  std::vector<OwnedPlane> planes;
  for (const Frame& frame : frames) {
    engine.push(frame);
    planes.emplace_back(engine.read("depth"));
  }
  return planes;
}

TEST(Moments, EachCameraHasItsOwnHistoryWhichSittingOutLeavesAlone) {
  const std::vector<Frame> fast = random_frames({{20, 9}, 8, 1});
  const std::vector<Frame> slow = random_frames({{11, 13}, 4, 2});
  const std::vector<OwnedPlane> fast_alone = run_alone(fast), slow_alone = run_alone(slow);
  Engine engine(cpu::make_backend, 2);
  engine.configure(steadying(), {{"depth"}});
  for (size_t index = 0; index < fast.size(); ++index) {
    const bool has_slow = index % 2 == 0;
    engine.push(
        {.frames = {fast[index], has_slow ? std::optional(slow[index / 2]) : std::nullopt}});
    engine.push_again();
    const Delivery& delivery = engine.deliver();
    EXPECT_EQ(OwnedPlane(delivery[0].plane("depth").pixels), fast_alone[index]);
    ASSERT_EQ(static_cast<bool>(delivery[1]), has_slow);
    if (!has_slow) continue;
    EXPECT_EQ(OwnedPlane(delivery[1].plane("depth").pixels), slow_alone[index / 2]);
  }
  EXPECT_EQ(error_text([&] { engine.deliver_plane("depth", 1, Place::host); }),
            "camera 1 sat this moment out, so it has no 'depth' to read");
  EXPECT_TRUE(error_text([&] { engine.push(fast[0]); }).starts_with("the moment has 1 camera"));
}

TEST(Moments, ASlowCamerasFrameAdvancesItsHistoryOnceThoughItIsShownTwice) {
  std::vector<Frame> fast = random_frames({{20, 9}, 8, 1}), slow = random_frames({{11, 13}, 4, 2});
  constexpr int64_t period = 33333333;
  for (Frame& frame : fast) frame.depth().stamp_ns = frame.index * period;
  for (Frame& frame : slow) frame.depth().stamp_ns = frame.index * 2 * period + period / 2;
  const Rig rig({{"a", std::make_shared<Clip>(fast)}, {"b", std::make_shared<Clip>(slow)}});
  const std::vector<OwnedPlane> expected = run_alone(slow);
  Engine engine(cpu::make_backend, 2);
  engine.configure(steadying(), {{"depth"}});
  ExactPlayhead playhead(rig, {});
  for (int64_t index = 2; index < rig.frames(); ++index) {
    ASSERT_EQ(rig.frame_of(1, index), index / 2);
    engine.push(playhead.at(index));
    EXPECT_EQ(OwnedPlane(engine.deliver()[1].plane("depth").pixels), expected[index / 2]) << index;
  }
}

TEST(Results, OutliveLaterFramesEditsAndTheEngineForEveryPass) {
  for (const ChainCase& chain : chain_cases()) {
    const std::vector<Frame> frames = chain.frames({37, 21});
    const std::vector<NamedResult> expected = run_case(*cpu::make_backend(), chain, frames);
    const auto plan = std::make_shared<const Plan>(chain.plan(frames[0].shape()));
    std::vector<Result> held;
    {
      const auto backend = cpu::make_backend();
      for (const Frame& frame : frames) {
        backend->load(plan);
        backend->set_motion(case_motion(frames, frame));
        backend->run(frame);
        for (const std::string& name : plan->request.wanted)
          held.push_back(backend->read(plan->find(name)));
        backend->advance();
      }
      backend->restore_history({});
    }
    ASSERT_EQ(held.size(), expected.size());
    for (size_t i = 0; i < held.size(); ++i)
      ASSERT_EQ(first_difference(OwnedPlane(held[i]), expected[i].plane), "") << expected[i].name;
  }
}

TEST(Results, AreNotCopiedAndTheirMemoryIsUsedAgain) {
  const Clip clip;
  Engine engine(cpu::make_backend);
  engine.configure({}, {{"depth"}});
  std::set<const void*> places;
  Result last;
  for (int64_t index = 0; index < 20; ++index) {
    engine.push(clip.read(index));
    last = engine.read("depth");
    places.insert(last.data);
  }
  EXPECT_EQ(places.size(), 2U);
  EXPECT_NE(error_text([&] { engine.deliver(Place::device); }).find("run on the CPU"),
            std::string::npos);
}

TEST(Objects, SeeTheirInputAndThePoseAndAdvanceOnceForEachFrame) {
  const Clip clip;
  Engine engine(cpu::make_backend);
  engine.configure(counting(), {{"depth", "counter.in"}});
  for (int index = 0; index < 4; ++index) {
    Frame frame = clip.read(index);
    frame.pose = Pose{.translation = {0.25F * index, 0, 0}};
    engine.push(frame);
    engine.push_again();
    const View<float> in = engine.read("counter.in").as<float>();
    const View<float> out = engine.read("depth").as<float>();
    const float offset = 0.001F * index + 0.25F * index;
    for (int x = 0; x < in.width; ++x)
      ASSERT_EQ(out.at(x, 5), in.at(x, 5) > 0 ? 2 * (in.at(x, 5) + offset) : 0) << index;
  }
}

TEST(Objects, TheEngineSaysOnceWhatLacksAPose) {
  const Clip clip;
  std::vector<std::string> warnings;
  Engine engine(cpu::make_backend, 1, [&](const std::string& text) { warnings.push_back(text); });
  engine.configure(counting("needless"), {{"depth"}});
  for (int index = 0; index < 6; ++index) {
    Frame frame = clip.read(index);
    frame.pose = index < 3 ? std::optional(Pose{}) : std::nullopt;
    engine.push(frame);
  }
  ASSERT_EQ(warnings.size(), 1U);
  EXPECT_TRUE(warnings[0].starts_with("counter needs the rig's pose, and frame 3")) << warnings[0];
}

}  // namespace
}  // namespace depthscope::testing
