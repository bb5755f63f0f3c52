#include <gmock/gmock.h>

#include <semaphore>

#include "checks/chain_cases.h"
#include "cpu/backend.h"
#include "engine/exact_playhead.h"
#include "engine/measure.h"
#include "engine/seeking_playhead.h"
#include "tests/engine/clip.h"
#include "tests/engine/walk.h"

namespace depthscope::testing {
namespace {

std::vector<Motion> motions_of(std::span<const Frame> frames) {
  Odometer odometer;
  std::vector<Motion> motions;
  for (const Frame& frame : frames) motions.push_back(odometer.advance(frame, true));
  return motions;
}

// How far the pose misplaces a point 2 m ahead.
float miss_m(const Pose& found, const Pose& truth) {
  return length(found.apply({0, 0, 2}) - truth.apply({0, 0, 2})) +
         length(found.translation - truth.translation);
}

float worst_miss_m(const Walk& walk, int count = 30) {
  float worst = 0;
  int index = 0;
  for (const Motion& motion : motions_of(walk.frames(count))) {
    EXPECT_FALSE(motion.is_lost()) << index;
    worst = std::max(worst, miss_m(motion.rig_to_world, walk.pose(index++)));
  }
  return worst;
}

// A letter for each frame's Movement.
std::string story_of(std::span<const Motion> motions) {
  std::string story;
  for (const Motion& motion : motions) story += "+.m?L"[static_cast<int>(motion.movement)];
  return story;
}

TEST(Tracking, FindsThePathPastSomethingThatMoves) {
  for (const uint32_t seed : {1, 2}) EXPECT_LT(worst_miss_m({.seed = seed}), 0.005F);
}

TEST(Tracking, WorksWithDepthAlone) { EXPECT_LT(worst_miss_m({.color_camera = {}}), 0.03F); }

TEST(Tracking, TakesColourFromAnotherLensAndAnyPlaceInTheRig) {
  Walk walk;
  walk.camera.distortion = {-0.1F, 0.02F};
  walk.camera.to_rig = track::pose_of({{0.1F, 0, -0.1F}, {0, 0.1F, 0.2F}});
  walk.color_camera = {{420, 240}, 300, 300, 205, 122, {0.08F}, walk.camera.to_rig};
  walk.color_camera->to_rig.translation.x += 0.05F;
  EXPECT_LT(worst_miss_m(walk, 15), 0.005F);
}

TEST(Tracking, LearnsARollingShutter) {
  for (const float readout_s : {0.0F, 0.03F}) {
    Odometer odometer;
    for (const Frame& frame : Walk{.pace = 3, .readout_s = readout_s}.frames(20))
      odometer.advance(frame, true);
    EXPECT_NEAR(odometer.state.tracker.shutters.color.readout_s(), readout_s, 0.008F);
  }
}

TEST(Tracking, AStillCameraStaysExactlyWhereItIs) {
  for (const Walk& walk : {Walk{.pace = 0}, Walk{.color_camera = {}, .pace = 0}}) {
    const std::vector<Motion> motions = motions_of(walk.frames(40));
    EXPECT_EQ(story_of(motions), "+" + std::string(39, '.'));
    EXPECT_EQ(motions.back().rig_to_world, Pose{});
  }
}

TEST(Tracking, ABoardThatCrossesAStillViewDoesNotMoveIt) {
  const Walk walk{.pace = 0};
  std::vector<Frame> frames = walk.frames(30);
  for (Frame& frame : frames) {
    const int right = 10 * static_cast<int>(frame.index);
    const View<float> depth{
        const_cast<float*>(reinterpret_cast<const float*>(frame.depth().pixels.data)), 200, 150,
        200};
    auto* levels = const_cast<std::byte*>(frame.find("color")->pixels.data);
    for (int y = 0; y < depth.height; ++y) {
      for (int x = std::max(right - 85, 0); x < std::min(right, depth.width); ++x) {
        depth.at(x, y) = 0.6F;
        levels[y * depth.width + x] = static_cast<std::byte>((right - x) / 6 * 97 + y / 6 * 57);
      }
    }
  }
  EXPECT_EQ(story_of(motions_of(frames)), "+" + std::string(29, '.'));
}

TEST(Tracking, ACreepIsNotTakenForStillness) {
  const Walk walk{.pace = 0.02F};
  ASSERT_GT(miss_m({}, walk.pose(49)), 0.03F);
  EXPECT_LT(worst_miss_m(walk, 50), 0.012F);
}

TEST(Tracking, ABlankWallIsLost) {
  const auto story_at = [](float pace) {
    return story_of(motions_of(Walk{.pace = pace, .is_blank_wall = true}.frames(5)));
  };
  EXPECT_EQ(story_at(0), "+????");
  EXPECT_EQ(story_at(3), "+LLLL");
}

TEST(Tracking, ThePathIsFoundAgainWhenTheLensIsUncovered) {
  const Walk walk;
  std::vector<Frame> frames = walk.frames(10);
  for (const int index : {3, 4, 5})
    frames[index].set("depth",
                      Walk::image<float>(walk.camera, {Sample::f32}, [](int, int) { return 0; }),
                      frames[index].stamp_ns());
  const std::vector<Motion> motions = motions_of(frames);
  EXPECT_EQ(story_of(motions), "+mmLLL+mmm");
  EXPECT_LT(miss_m(motions.back().rig_to_world, walk.pose(9)), 0.005F);
}

TEST(Tracking, AJumpIsLostAndHasNoHistory) {
  Walk walk;
  std::vector<Frame> frames = walk.frames(4);
  const Walk elsewhere{.camera = {walk.camera.size,
                                  170,
                                  170,
                                  99.5F,
                                  74.5F,
                                  {},
                                  track::pose_of({{0.9F, -0.4F, 0.6F}, {0.4F, -0.7F, 1}})}};
  for (int index = 4; index < 7; ++index) {
    frames.push_back(elsewhere.frame(index));
    for (StreamImage& image : frames.back().streams) image.camera = walk.camera;
  }
  std::vector<std::string> warnings;
  Engine engine(cpu::make_backend, 1, [&](const std::string& text) { warnings.push_back(text); });
  engine.configure(load_preset("steady"), {{"depth", "raw_depth"}});
  std::vector<Motion> motions;
  for (const Frame& frame : frames) {
    engine.push(frame);
    motions.push_back(engine.deliver()[0].motion);
    const bool is_raw =
        first_difference(OwnedPlane(engine.read("depth")), OwnedPlane(engine.read("raw_depth")))
            .empty();
    EXPECT_EQ(is_raw, frame.index % 4 == 0) << frame.index;
    EXPECT_FALSE(engine.deliver()[0].pose) << "nobody asked for one";
  }
  EXPECT_EQ(story_of(motions), "+mmmLmm");
  EXPECT_THAT(warnings, ::testing::ElementsAre(::testing::HasSubstr("lost at frame 4")));
}

// The median error of the last frame's depth.
float error_left(const Walk& walk, const std::string& pass, bool has_poses) {
  constexpr int last = 19;
  Engine engine(cpu::make_backend);
  engine.configure(parse_preset("pass = [" + pass + "]", "test"), {{"depth"}});
  for (Frame& frame : walk.frames(last + 1)) {
    if (has_poses) frame.pose = walk.pose(frame.index);
    engine.push(frame);
  }
  const Result depth = engine.read("depth");
  std::vector<float> errors;
  for (int y = 0; y < depth.size.height; ++y)
    for (int x = 0; x < depth.size.width; ++x)
      errors.push_back(
          std::abs(depth.as<float>().at(x, y) - walk.cast(walk.camera, last, x, y).depth));
  std::ranges::sort(errors);
  return errors[errors.size() / 2];
}

TEST(Following, SteadiesAMovingCameraWithPosesOrWithout) {
  Walk walk;
  walk.camera.to_rig = track::pose_of({{0.1F, 0, 0}, {0, 0.1F, 0.2F}});
  walk.color_camera = walk.camera;
  const float raw = error_left(walk, "", false);
  for (const std::string type : {"steady", "temporal"}) {
    const float unfollowed = error_left(walk, "{type = '" + type + "'}", true);
    for (const bool has_poses : {true, false}) {
      const float followed =
          error_left(walk, "{type = '" + type + "', follow_camera = true}", has_poses);
      EXPECT_LT(followed, (type == "steady" ? 0.5F : 0.6F) * raw) << type;
      EXPECT_LT(followed, 0.6F * unfollowed) << type;
    }
  }
}

TEST(Following, AFrameIsExactHoweverItIsReached) {
  std::vector<Frame> frames = Walk{}.frames(40);
  for (Frame& frame : frames) frame.tracks_pose = true;
  const Rig rig(std::make_shared<Clip>(frames));
  Engine engine(cpu::make_backend);
  engine.configure(load_preset("steady"), {{"depth"}});
  std::vector<std::pair<OwnedPlane, Pose>> played;
  for (const Frame& frame : frames) {
    engine.push(frame);
    played.emplace_back(OwnedPlane(engine.read("depth")), engine.deliver()[0].pose.value());
  }
  const auto expect_as_played = [&](int index) {
    EXPECT_EQ(first_difference(OwnedPlane(engine.read("depth")), played[index].first), "") << index;
    EXPECT_EQ(engine.deliver()[0].pose, played[index].second) << index;
  };
  ExactPlayhead exact(rig, {});
  engine.push(exact.at(35));
  expect_as_played(35);

  std::counting_semaphore<> caught_up(0);
  SeekingPlayhead seeking(rig, {cpu::make_backend, [&] { caught_up.release(); }});
  for (const int index : {37, 38, 38, 12, 33}) {
    for (engine.push(seeking.at(index)); !engine.finish()[0].is_exact; engine.push(seeking))
      caught_up.acquire();
    expect_as_played(index);
  }
}

TEST(Following, NoiseIsMeasuredInTheWorld) {
  const auto median_noise = [](const Walk& walk) {
    Engine engine(cpu::make_backend);
    engine.configure({}, {.wanted = {"depth"}, .wants_motion = true});
    TemporalNoise noise;
    for (const Frame& frame : walk.frames(20)) {
      engine.push(frame);
      noise.add(engine.read("depth"), walk.camera, {20, 10, {160, 130}},
                engine.deliver()[0].motion);
    }
    EXPECT_EQ(noise.has_followed(), walk.pace > 0);
    return noise.figures()->median_m;
  };
  const double still = median_noise({.pace = 0});
  EXPECT_NEAR(median_noise({}), still, 0.25 * still);
}

}  // namespace
}  // namespace depthscope::testing
