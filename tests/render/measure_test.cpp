#include "engine/measure.h"

#include <gtest/gtest.h>

#include "core/owned_plane.h"
#include "io/demo/truth.h"

namespace depthscope {
namespace {

template <size_t Count>
PlaneView view_of(std::array<float, Count>& depths, int width) {
  return {
      Kind::depth, {width, static_cast<int>(Count) / width}, depths.data(), width * sizeof(float)};
}

class DemoMeasure : public ::testing::Test {
 protected:
  static constexpr Size size{320, 240};

  static const demo::Scene& scene() {
    static const demo::Scene shared(size);
    return shared;
  }

  static OwnedPlane sensed(int64_t index) {
    const Frame frame = scene().frame(index, false);
    OwnedPlane plane(Kind::depth, size);
    for (int y = 0; y < size.height; ++y) {
      const auto* row = reinterpret_cast<const uint16_t*>(frame.depth().pixels.row(y));
      for (int x = 0; x < size.width; ++x) plane.as<float>().at(x, y) = row[x] * 0.001F;
    }
    return plane;
  }

  void SetUp() override {
    for (int y = patch.y; y < patch.bottom(); ++y)
      for (int x = patch.x; x < patch.right(); ++x)
        ASSERT_EQ(truth.labels[truth.at(x, y)], demo::Label::floor);
  }

  // The RMS over the patch of a function of the true point.
  template <class Function>
  double patch_rms(const Function& function) {
    double total = 0;
    for (int y = patch.y; y < patch.bottom(); ++y)
      for (int x = patch.x; x < patch.right(); ++x)
        total += std::pow(function(truth.depth[truth.at(x, y)]), 2);
    return std::sqrt(total / patch.size.area());
  }

  const Rect patch{120, 205, {80, 30}};
  const Camera camera = scene().camera();
  const demo::Floor floor = demo::floor_plane();
  demo::Truth truth = scene().truth(0, false);
  const PlaneView exact{Kind::depth, size, truth.depth.data(), size.width * sizeof(float)};
};

TEST_F(DemoMeasure, ProbesAndProfilesOfTheFloorLieOnIt) {
  const auto profile = depth_profile(exact, camera, {195, 234}, {123, 213});
  ASSERT_EQ(profile.size(), 73);
  EXPECT_EQ(profile.back().pixel, (Pixel{123, 213}));
  EXPECT_FLOAT_EQ(profile.back().along, 75);
  for (const ProfileSample& sample : profile)
    EXPECT_NEAR(dot(floor.up, *sample.point), -floor.camera_height_m, 1e-3);
}

TEST_F(DemoMeasure, ADistanceIsThatBetweenWhereTwoRaysMeetTheFloor) {
  const auto on_floor = [&](int x, int y) {
    const Vec3 ray{(x - camera.cx) / camera.fx, (y - camera.cy) / camera.fy, 1};
    return ray * (-floor.camera_height_m / dot(floor.up, ray));
  };
  EXPECT_NEAR(length(*probe(exact, camera, {120, 205}) - *probe(exact, camera, {199, 234})),
              length(on_floor(120, 205) - on_floor(199, 234)), 1e-3);
}

TEST_F(DemoMeasure, ThePlaneFitFindsTheFloorAndTheSensorsNoise) {
  const PlaneFit fit = *measure_region(exact, camera, patch).fit;
  EXPECT_LT(fit.rms_m, 1e-5);
  EXPECT_LT(dot(fit.plane.normal, floor.up), -0.99999);
  EXPECT_NEAR(fit.plane.offset_m, floor.camera_height_m, 1e-3);

  // A reading that is out by a share of its depth is out by that share of the camera's height.
  const double expected =
      patch_rms([&](float z) { return demo::noise_at_1_m * z * floor.camera_height_m; });
  double total = 0;
  for (int frame = 0; frame < 10; ++frame)
    total += measure_region(sensed(frame).view(), camera, patch).fit->rms_m;
  EXPECT_NEAR(total / 10, expected, 0.08 * expected);
}

TEST_F(DemoMeasure, TemporalNoiseIsTheSensors) {
  TemporalNoise noise;
  for (int frame = 0; frame < 30; ++frame) noise.add(sensed(frame).view(), camera, patch, {});
  const double expected = patch_rms([](float z) { return demo::noise_at_1_m * z * z; });
  EXPECT_NEAR(noise.figures()->rms_m, expected, 0.05 * expected);
  EXPECT_NEAR(noise.figures()->median_m, expected, 0.1 * expected);
}

TEST(Measure, HolesAndTheOutsideAreNoReadings) {
  std::array<float, 6> depths{1, 0, 3, 0, 2, 0};
  const PlaneView plane = view_of(depths, 3);
  const Camera camera{{3, 2}, 2, 4, 1, 1};
  EXPECT_EQ(probe(plane, camera, {2, 0}), (Vec3{1.5F, -0.75F, 3}));
  EXPECT_FALSE(probe(plane, camera, {1, 0}));
  EXPECT_FALSE(probe(plane, camera, {3, 0}));
  EXPECT_EQ(depth_profile(plane, camera, {1, 1}, {1, 1}).size(), 1);

  const RegionFigures part = measure_region(plane, camera, {1, -5, {9, 9}});
  EXPECT_EQ(part.fill_rate(), 0.5);
  EXPECT_EQ(part.mean_depth_m, 2.5);
  EXPECT_FALSE(part.fit);
  EXPECT_FALSE(measure_region(plane, camera, {7, 7, {2, 2}}).mean_depth_m);
}

TEST(Measure, PointsOnALineOrInOneRowHaveNoPlane) {
  std::array<float, 9> depths{2, 0, 0, 0, 2, 0, 0, 0, 2};
  EXPECT_FALSE(measure_region(view_of(depths, 3), {{3, 3}}, {0, 0, {3, 3}}).fit);
  depths = {2, 3, 2.2F};
  EXPECT_FALSE(measure_region(view_of(depths, 3), {{3, 3}}, {0, 0, {3, 1}}).fit);
}

TEST(Measure, TemporalNoisePassesOverHolesAndRestartsForAnotherRegion) {
  const Rect both{0, 0, {2, 1}};
  TemporalNoise noise;
  std::array<float, 2> depths{1, 7};
  EXPECT_FALSE(noise.add(view_of(depths, 2), {}, both, {}));
  EXPECT_FALSE(noise.figures());
  depths = {3, 0};
  EXPECT_EQ(noise.add(view_of(depths, 2), {}, both, {}), 2);
  depths = {5, 7};
  EXPECT_EQ(noise.add(view_of(depths, 2), {}, both, {}), 2);
  EXPECT_DOUBLE_EQ(noise.figures()->rms_m, std::sqrt(8.0 / 3));
  noise.add(view_of(depths, 2), {}, {0, 0, {1, 1}}, {});
  EXPECT_EQ(noise.frames(), 1);
  EXPECT_FALSE(noise.figures());
}

TEST(Measure, ARegionFollowsAResizeOrAMove) {
  const Camera camera{{640, 480}, 500, 500, 320, 240};
  const Rect region{100, 60, {40, 20}};
  EXPECT_EQ(matching_region(region, camera, camera.resized({320, 240}), 2),
            (Rect{50, 30, {20, 10}}));
  Camera moved = camera;
  moved.to_rig.translation.x = 0.1F;
  EXPECT_EQ(matching_region(region, camera, moved, 2), (Rect{75, 60, {40, 20}}));
  EXPECT_TRUE(matching_region(region, camera, moved, 0.1F).is_empty());
}

}  // namespace
}  // namespace depthscope
