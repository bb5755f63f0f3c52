#include "render/stage.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "core/error.h"
#include "core/length.h"
#include "picture_test.h"

namespace depthscope::render {
namespace {

constexpr Camera staged_camera{{64, 48}, 60, 60, 31.5F, 23.5F, {}, {.translation = {0.5F, 0, 0}}};
// A quarter turn to the right, ten metres on.
constexpr Pose turned_right{{0, 0, 1}, {0, 1, 0}, {-1, 0, 0}, {0, 0, 10}};

Pose moved_by(int64_t x) { return {.translation = {static_cast<float>(x), 0, 0}}; }

bool learn_wall(Stage& stage, const std::optional<Pose>& pose, float metres = 2) {
  const OwnedPlane wall =
      testing::make_plane(Kind::depth, staged_camera.size, [&](int, int) { return metres; });
  return stage.learn(std::array{PosedDepth{{wall.view(), staged_camera}, pose}});
}

CloudDrawing filled(const Stage& stage, const std::vector<std::optional<Pose>>& poses) {
  std::vector<CloudPart> parts;
  parts.reserve(poses.size());
  for (const std::optional<Pose>& pose : poses)
    parts.push_back({parts.size(), pose, {{.camera = staged_camera}, {.camera = staged_camera}}});
  CloudDrawing cloud;
  stage.fill(cloud, parts, {.has_cameras = true});
  return cloud;
}

TEST(Stage, InTheWorldEachCameraIsPlacedByItsOwnPoseOrNotAtAll) {
  const CloudDrawing cloud = filled(Stage(FixedTo::world), {std::nullopt, turned_right});
  ASSERT_EQ(cloud.layers.size(), 1U);
  const Pose& place = cloud.layers[0].depth.camera.to_rig;
  EXPECT_EQ(place.apply({0, 0, 2}), (Vec3{2, 0, 9.5F}));
  EXPECT_EQ(cloud.layers[0].color.camera.to_rig, place);
  EXPECT_EQ(cloud.lines.at(0).from, (Vec3{0, 0, 9.5F}));
  for (const Line& line : cloud.lines) EXPECT_EQ(line.color, camera_color(1));
}

TEST(Stage, InTheRigPosesCountForNothing) {
  const CloudDrawing cloud = filled(Stage(FixedTo::rig), {std::nullopt, turned_right});
  ASSERT_EQ(cloud.layers.size(), 2U);
  for (const CloudLayer& layer : cloud.layers) EXPECT_EQ(layer.depth.camera, staged_camera);
}

TEST(Stage, LearnsOnlyFromReadingsThatItCanPlace) {
  Stage stage(FixedTo::world);
  EXPECT_FALSE(learn_wall(stage, std::nullopt));
  EXPECT_TRUE(learn_wall(stage, turned_right));
  EXPECT_FALSE(learn_wall(stage, Pose{}, 0));
  ASSERT_FALSE(stage.survey().points.empty());
  for (const Vec3 point : stage.survey().points) ASSERT_FLOAT_EQ(point.x, 2);
}

TEST(Stage, OpensOnWhatIsSeenAllAlongThePath) {
  Stage stage(FixedTo::world, {21, moved_by});
  ASSERT_TRUE(learn_wall(stage, moved_by(5)));
  const Size size{400, 300};
  const CloudDrawing cloud{{0, 0, size}, stage.opening(size, {Viewpoint::front}).camera(size)};
  const float start = cloud.to_canvas({0.5F, 0, 2}).value().x;
  const float end = cloud.to_canvas({20.5F, 0, 2}).value().x;
  EXPECT_NEAR(start, 40, 30);
  EXPECT_NEAR(end, 360, 30);
}

TEST(Stage, DrawsThePathOfTheCameraAndFaintlyAcrossAGap) {
  const auto pose_of = [](int64_t frame) -> std::optional<Pose> {
    if (frame == 2) fail("not a rigid motion");
    return frame == 3 ? std::nullopt : std::optional(moved_by(frame));
  };
  Stage stage(FixedTo::world, {5, pose_of});
  ASSERT_TRUE(learn_wall(stage, Pose{}));
  const std::vector<Line> lines = filled(stage, {}).lines;
  ASSERT_EQ(lines.size(), 2U);
  EXPECT_EQ(lines[0].from, (Vec3{0.5F, 0, 0}));
  EXPECT_EQ(lines[1].to, (Vec3{4.5F, 0, 0}));
  EXPECT_LT(lines[1].color.a, lines[0].color.a / 2);
}

TEST(CameraPath, StaysSmallAndEvenAndKeepsItsEndsAndItsGaps) {
  CameraPath live;
  for (int frame = 0; frame < 10'000; ++frame)
    live.extend(frame, frame == 700 ? std::nullopt : std::optional(moved_by(frame)));
  for (const CameraPath& path : {live, CameraPath(10'000, moved_by)}) {
    const std::vector<CameraPath::Stop>& stops = path.stops();
    ASSERT_GT(stops.size(), 256U);
    EXPECT_LE(stops.size(), 513U);
    EXPECT_EQ(stops.front().pose, moved_by(0));
    EXPECT_EQ(stops.back().pose, moved_by(9999));
    for (size_t i = 1; i < stops.size(); ++i)
      ASSERT_LE(length(stops[i].pose.translation - stops[i - 1].pose.translation), 33);
  }
  ASSERT_EQ(std::ranges::count(live.stops(), true, &CameraPath::Stop::follows_gap), 1);
  const auto after = std::ranges::find(live.stops(), true, &CameraPath::Stop::follows_gap);
  EXPECT_GT(after->pose.translation.x, 700);
  EXPECT_LT(std::prev(after)->pose.translation.x, 700);
}

TEST(CameraPath, GrowsOnlyPastWhatItKnowsAndMarksASeek) {
  CameraPath path(3, moved_by);
  for (const int frame : {1, 4, 4, 0, 100}) path.extend(frame, moved_by(frame));
  ASSERT_EQ(path.stops().size(), 5U);
  EXPECT_FALSE(path.stops()[3].follows_gap);
  EXPECT_TRUE(path.stops()[4].follows_gap);
}

}  // namespace
}  // namespace depthscope::render
