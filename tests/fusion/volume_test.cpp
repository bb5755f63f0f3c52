#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>

#include "core/length.h"
#include "core/parallel.h"
#include "fusion/mesher.h"
#include "fusion/sample_room.h"
#include "fusion/volume_check.h"

namespace depthscope::fusion {
namespace {

namespace room = sample_room;

class Fusing : public ::testing::Test {
 protected:
  void TearDown() override {
    set_thread_count(0);
    hwy::SetSupportedTargetsForTest(0);
  }

  void walk(int frames) {
    for (int frame = 0; frame < frames; ++frame)
      ASSERT_TRUE(volume->add(room::shot_at(frame, depth, color, room::pose_at(frame))));
  }
  // With the camera still, and the ball where that frame has it, as its negative does with other
  // noise.
  void stare(int frame, int times) {
    for (int i = 0; i < times; ++i)
      volume->add(room::shot_at(i % 2 == 0 ? frame : -frame, depth, color, {}));
  }
  Mesh mesh() { return extract_mesh(volume->blocks(), volume->settings(), 3); }
  int64_t vertices_on_ball(int frame) {
    return std::ranges::count_if(mesh().positions, [&](Vec3 at) {
      return length(at - room::ball_at(frame)) < 1.5F * room::ball_radius_m;
    });
  }

  void expect_the_room() {
    const Mesh found = mesh();
    ASSERT_GT(found.positions.size(), 15000);
    double squares = 0;
    size_t strays = 0, miscoloured = 0, grey = 0;
    for (size_t i = 0; i < found.positions.size(); ++i) {
      const float away = room::distance_from(found.positions[i]);
      away > 0.04F ? strays += 1 : squares += away * away;
      const auto [red, green, blue, alpha] = found.colors[i];
      const bool is_grey = red == blue && red == green;
      grey += is_grey;
      miscoloured +=
          !is_grey && std::abs(red - (room::is_on_pillar(found.positions[i]) ? 220 : 20)) > 60;
    }
    const double count = found.positions.size();
    EXPECT_LT(std::sqrt(squares / count), 0.004);  // one reading of the far wall has 0.016
    EXPECT_LT(strays / count, 0.003);
    EXPECT_LT(miscoloured / count, 0.005);
    EXPECT_LT(grey / count, 0.1);
  }

  Camera depth = room::camera_of({160, 120}), color = depth;
  std::unique_ptr<Volume> volume = make_cpu_volume({.voxel_m = 0.025F});
};

TEST_F(Fusing, AWalkGivesTheRoomWithoutTheBall) {
  walk(45);
  expect_the_room();
}

TEST_F(Fusing, LensesMayBeDistortedAndApart) {
  depth.distortion = {.k1 = -0.2F, .k2 = 0.05F, .p1 = 0.003F};
  depth.to_rig.translation = {0.1F, -0.2F, 0};
  color = room::camera_of({260, 210});
  color.fx = color.fy = 170;
  color.distortion = {.k1 = 0.1F};
  color.to_rig.translation = {0.3F, -0.2F, 0};
  walk(45);
  expect_the_room();
}

TEST_F(Fusing, WhatStaysJoinsTheModelAndWhatLeavesIsForgotten) {
  constexpr int here = 28, there = 55;
  stare(here, 300);
  EXPECT_GT(vertices_on_ball(here), 300);
  stare(there, 10);
  EXPECT_EQ(vertices_on_ball(there), 0);
  stare(there, 35);
  EXPECT_GT(vertices_on_ball(there), 300);
  EXPECT_EQ(vertices_on_ball(here), 0);
}

TEST_F(Fusing, TheCropBoxBoundsTheMeshAndTheMemory) {
  walk(10);
  const size_t whole = volume->block_count();
  const Box crop{{-0.11F, -0.3F, 1.6F}, {0.7F, 0.21F, 2.5F}};
  volume = make_cpu_volume({.voxel_m = 0.025F, .crop = crop});
  walk(10);
  EXPECT_LT(5 * volume->block_count(), whole);
  const Mesh found = mesh();
  EXPECT_GT(found.positions.size(), 400);
  for (const Vec3 at : found.positions) ASSERT_TRUE(crop.holds(at, 1e-6F));
}

TEST_F(Fusing, AShotPastTheBudgetChangesNothing) {
  volume = make_cpu_volume({.voxel_m = 0.025F, .budget_mb = 5});
  const auto roomy = make_cpu_volume({.voxel_m = 0.025F});
  int frame = 0;
  for (; frame < 200; ++frame) {
    const Shot shot = room::shot_at(frame, depth, color, room::pose_at(frame));
    if (!volume->add(shot)) break;
    roomy->add(shot);
  }
  EXPECT_GT(frame, 0);
  EXPECT_TRUE(volume->is_full());
  EXPECT_LE(volume->block_count() * sizeof(Block), 5 << 20);
  EXPECT_EQ(first_difference(*volume, *roomy), "");
}

TEST_F(Fusing, APoseOutOfReachAddsNothing) {
  EXPECT_TRUE(volume->add({.depth = room::shot_at(0, depth, color, {}).depth,
                           .depth_camera = depth,
                           .rig_to_world = {.translation = {1e12F, 0, 0}}}));
  EXPECT_EQ(volume->block_count(), 0);
}

TEST_F(Fusing, TheBytesAreTheSameAtAnyThreadCountAndOnEveryInstructionSet) {
  const std::vector<Shot> shots = checking_shots({131, 77}, 14);
  for (const Shot& shot : shots) volume->add(shot);
  const Mesh expected = mesh();
  const int64_t all = hwy::SupportedTargets();
  for (const auto& [threads, targets] :
       {std::pair{1, all & ~HWY_AVX3}, std::pair{7, all & ~(HWY_AVX3 | HWY_AVX2)}}) {
    set_thread_count(threads);
    hwy::SetSupportedTargetsForTest(targets);
    const auto other = make_cpu_volume(volume->settings());
    for (const Shot& shot : shots) other->add(shot);
    EXPECT_EQ(first_difference(*other, *volume), "");
    EXPECT_TRUE(extract_mesh(other->blocks(), other->settings(), 3) == expected);
  }
}

}  // namespace
}  // namespace depthscope::fusion
