#include "render/orbit.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "core/length.h"
#include "core/owned_plane.h"
#include "io/demo/truth.h"
#include "render/guides.h"

namespace depthscope::render {
namespace {

constexpr Size view{400, 300};

const DepthSurvey& demo_survey() {
  static const DepthSurvey survey = [] {
    const demo::Scene scene({160, 120});
    demo::Truth truth = scene.truth(0);
    return survey_depth({Kind::depth, truth.size, truth.depth.data(), 160 * sizeof(float)},
                        scene.camera());
  }();
  return survey;
}

Vec2 on_screen(const Orbit& orbit, Vec3 point) {
  const Camera eye = orbit.camera(view);
  return eye.project(eye.to_rig.inverse().apply(point));
}

TEST(Orbit, AtARigsCameraItTurnsAboutWhereTheirAxesMeet) {
  DepthSurvey survey = demo_survey();
  const float median_m = orbit_at_camera(survey).distance_m;
  survey.other_cameras = {Pose{.translation = {1, 0, 0}}};
  EXPECT_EQ(orbit_at_camera(survey).distance_m, median_m);
  // It looks along -x, from beside the first one's axis.
  survey.other_cameras = {Pose{{0, 0, -1}, {0, 1, 0}, {1, 0, 0}, {2, 0, 1.75F}}};
  EXPECT_NEAR(orbit_at_camera(survey).pivot.z, 1.75F, 1e-4F);
}

TEST(Grid, LiesOnTheDemosFloorInRoundSteps) {
  const auto [up, camera_height_m] = demo::floor_plane();
  const Grid grid = floor_grid(demo_survey());
  std::vector<Line> lines;
  add_grid(lines, grid);
  ASSERT_GT(lines.size(), 10);
  for (const Line& line : lines) EXPECT_NEAR(dot(up, line.to) + camera_height_m, 0, 0.03);
  EXPECT_EQ(grid.step_m, round_step(grid.step_m * 1.01F));
  EXPECT_NEAR(length(lines[1].from - lines[0].from), grid.step_m, 1e-4);
}

TEST(Grid, LiesLevelUnderAWallWithNoFloor) {
  const OwnedPlane depth(Kind::depth, {64, 48});
  std::fill_n(depth.as<float>().data, 64 * 48, 2.0F);
  const Pose ground =
      floor_grid(survey_depth(depth.view(), {{64, 48}, 47, 47, 31.5F, 23.5F})).to_world;
  EXPECT_EQ(ground.rotate({0, 1, 0}), (Vec3{0, 1, 0}));
  EXPECT_NEAR(ground.translation.y, 1, 1e-4);
}

TEST(Frustum, RunsFromTheCameraToThePicturesCorners) {
  const Camera camera{{100, 50}, 100, 100, 49.5F, 24.5F, {}, {.translation = {1, 2, 3}}};
  std::vector<Line> lines;
  add_frustum(lines, camera, 2, {});
  for (const Vec3 corner :
       {Vec3{0, 1.5F, 5}, Vec3{2, 1.5F, 5}, Vec3{0, 2.5F, 5}, Vec3{2, 2.5F, 5}}) {
    EXPECT_TRUE(std::ranges::any_of(lines, [&](const Line& line) {
      return line.from == Vec3{1, 2, 3} && length(line.to - corner) < 1e-5F;
    }));
  }
}

TEST(Orbit, EveryViewpointIsFilledByTheScene) {
  for (const Viewpoint from :
       {Viewpoint::opening, Viewpoint::front, Viewpoint::top, Viewpoint::side}) {
    const Orbit orbit = opening_orbit(demo_survey(), view, from);
    double inside = 0, outermost = 0;
    for (const Vec3 point : demo_survey().points) {
      const Vec2 at = on_screen(orbit, point);
      const double out = std::max(std::abs(at.x / 200 - 1), std::abs(at.y / 150 - 1));
      inside += out < 1;
      outermost = std::max(outermost, out);
    }
    EXPECT_GT(inside / demo_survey().points.size(), 0.97);
    EXPECT_GT(outermost, 0.8);
  }
}

TEST(Orbit, OpensFacingAWallOnEitherSide) {
  for (const float side : {-1.0F, 1.0F}) {
    DepthSurvey survey;
    for (const float z : {1.0F, 2.0F, 3.0F}) {
      survey.points.push_back({side * 0.5F, 0, z});
      survey.points.push_back({-side * z / 2, 0, 4});
    }
    EXPECT_GT(side * opening_orbit(survey, view).camera(view).to_rig.rotate({0, 0, 1}).x, 0.2);
  }
}

TEST(Orbit, FlatViewsAreSquareToTheFloor) {
  const Vec3 up = demo::floor_plane().up;
  const auto axis = [](Viewpoint from, Vec3 own) {
    return opening_orbit(demo_survey(), view, from).camera(view).to_rig.rotate(own);
  };
  EXPECT_LT(dot(axis(Viewpoint::top, {0, 0, 1}), up), -0.9999);
  EXPECT_LT(dot(axis(Viewpoint::front, {0, 1, 0}), up), -0.9999);
  EXPECT_LT(dot(axis(Viewpoint::side, {0, 1, 0}), up), -0.9999);
  EXPECT_LT(axis(Viewpoint::side, {0, 0, 1}).x, -0.99) << "from the right";
}

TEST(Orbit, TheSceneFollowsTheCursor) {
  for (const bool is_flat : {false, true}) {
    Orbit orbit{.yaw = 0.4F, .pitch = -0.3F, .is_flat = is_flat};
    const Vec3 pivot = orbit.pivot;
    orbit.pan({30, -20}, view);
    EXPECT_NEAR(on_screen(orbit, pivot).x, 229.5, 0.05);
    EXPECT_NEAR(on_screen(orbit, pivot).y, 129.5, 0.05);
  }
  Orbit orbit;
  orbit.turn({30, 20}, view);
  EXPECT_GT(on_screen(orbit, {0, 0, 1.5F}).x, 205);
  EXPECT_GT(on_screen(orbit, {0, 0, 1.5F}).y, 155);
}

TEST(Orbit, ANewPivotMovesToTheMiddleAtTheSameDistance) {
  Orbit orbit;
  orbit.set_pivot({1, 0.5F, 5});
  EXPECT_LT(length(orbit.camera(view).to_rig.translation - Vec3{1, 0.5F, 0}), 1e-5);
}

}  // namespace
}  // namespace depthscope::render
