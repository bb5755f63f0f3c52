// Pictures are compared with a ray tracer, which shares no geometry with the renderer.
#include <cfloat>
#include <cmath>

#include "core/length.h"
#include "picture_test.h"
#include "render/orbit.h"
#include "render/pick.h"

namespace depthscope::testing {
namespace {

using namespace render;

constexpr Rgba unseen{107, 107, 107, 255}, red{255, 0, 0, 255};

// Turned about y.
Pose standing(Vec3 place, float yaw) {
  const float c = std::cos(yaw), s = std::sin(yaw);
  return {{c, 0, s}, {0, 1, 0}, {-s, 0, c}, place};
}

Camera pinhole(Size size, float focal, const Pose& pose = {}) {
  return {size, focal, focal * 1.04F, size.width * 0.48F, size.height * 0.53F, {}, pose};
}

float radial(const Camera& camera, float x, float y) {
  return 1 + camera.distortion.k1 * (x * x + y * y);
}

// The world is a card that hangs in front of a wall.
struct Hit {
  Vec3 point;
  float depth;
  bool is_card;

  [[nodiscard]] Rgba color() const {
    const auto level = [](float metres) {
      return static_cast<uint8_t>(128 + 110 * std::sin(metres * 2));
    };
    return {level(point.x), level(point.y), static_cast<uint8_t>(is_card ? 255 : 0), 255};
  }
};

Hit trace(Vec3 from, Vec3 direction) {
  const float to_card = (2 - from.z) / direction.z, to_wall = (3 - from.z) / direction.z;
  const Vec3 on_card = from + direction * to_card;
  if (std::abs(on_card.x - 0.1F) < 0.4F && std::abs(on_card.y) < 0.3F)
    return {on_card, to_card, true};
  return {from + direction * to_wall, to_wall, false};
}

Hit trace(const Camera& camera, int column, int row) {
  const float bent_x = (column - camera.cx) / camera.fx, bent_y = (row - camera.cy) / camera.fy;
  float x = bent_x, y = bent_y;
  for (int round = 0; round < 20 && camera.distortion.k1 != 0; ++round) {
    const float scale = radial(camera, x, y);
    x = bent_x / scale;
    y = bent_y / scale;
  }
  return trace(camera.to_rig.translation, camera.to_rig.rotate({x, y, 1}));
}

bool sees(const Camera& camera, const Hit& hit) {
  const Pose& pose = camera.to_rig;
  const Vec3 away = hit.point - pose.translation;
  const Vec3 own = pose.row_x * away.x + pose.row_y * away.y + pose.row_z * away.z;
  const float x = own.x / own.z, y = own.y / own.z, scale = radial(camera, x, y);
  const float column = x * scale * camera.fx + camera.cx, row = y * scale * camera.fy + camera.cy;
  return trace(pose.translation, away).is_card == hit.is_card && column >= 0 && row >= 0 &&
         column < camera.size.width - 1 && row < camera.size.height - 1;
}

OwnedPlane depth_from(const Camera& camera) {
  return make_plane(Kind::depth, camera.size,
                    [&](int x, int y) { return trace(camera, x, y).depth; });
}

class Clouds : public PictureTest, public ::testing::WithParamInterface<Splatting> {
 protected:
  Clouds() : PictureTest(GetParam()) {}

  CloudLayer layer(const Camera& depth, const Camera& color) {
    const OwnedPlane photo = make_plane(Kind::color, color.size,
                                        [&](int x, int y) { return trace(color, x, y).color(); });
    return {studio.add(depth_from(depth).view(), depth), studio.add(photo.view(), color)};
  }

  // Every pixel that is not beside an edge of the expected picture, or of what a camera sees.
  template <class Expected>
  void expect_picture(const Expected& color_of) {
    paint(cloud);
    const Size size = cloud.area.size;
    const OwnedPlane plane = make_plane(
        Kind::color, size, [&](int x, int y) -> Rgba { return color_of(trace(cloud.eye, x, y)); });
    const View<Rgba> expected = plane.as<Rgba>();
    const OwnedPlane viewers = make_plane(Kind::mask, size, [&](int x, int y) {
      uint8_t bits = 0;
      for (const CloudLayer& each : cloud.layers)
        bits = 2 * bits + (each.depth && sees(each.depth.camera, trace(cloud.eye, x, y)));
      return bits;
    });
    const View<uint8_t> seen_by = viewers.as<uint8_t>();
    int compared = 0;
    for (int y = 3; y < size.height - 3; ++y) {
      for (int x = 3; x < size.width - 3; ++x) {
        bool is_smooth = true;
        for (int k = 0; k < 9 && is_smooth; ++k) {
          const Pixel beside{x + k % 3 * 3 - 3, y + k / 3 * 3 - 3};
          is_smooth = levels_apart(expected.at(x, y), expected.at(beside.x, beside.y)) < 30 &&
                      seen_by.at(x, y) == seen_by.at(beside.x, beside.y);
        }
        if (!is_smooth) continue;
        ASSERT_LE(levels_apart(at(cloud.area.x + x, cloud.area.y + y), expected.at(x, y)), 3)
            << "at " << x << ", " << y;
        ++compared;
      }
    }
    EXPECT_GT(compared, size.area() * 6 / 10);
  }

  [[nodiscard]] Rgba at_point(Vec3 point) const {
    const Vec2 on_canvas = *cloud.to_canvas(point);
    return at(on_canvas.x, on_canvas.y);
  }
  [[nodiscard]] int drawn_pixels() const {
    const Rgba* first = picture.as<Rgba>().data;
    return canvas.area() - std::count(first, first + canvas.area(), view_background);
  }

  Camera sensor = pinhole({160, 120}, 150);
  CloudDrawing cloud{.area = {12, 6, {180, 140}},
                     .eye = pinhole({180, 140}, 170, standing({-0.9F, -0.2F, 0}, 0.35F)),
                     .range = {1, 6}};
};

INSTANTIATE_TEST_SUITE_P(EachWay, Clouds,
                         ::testing::Values(Splatting::fastest, Splatting::in_shader));

TEST_P(Clouds, PointsLandWhereTheyAreInTheWorld) {
  cloud.layers = {layer(sensor, sensor)};
  expect_picture([&](const Hit& hit) { return sees(sensor, hit) ? hit.color() : view_background; });
}

TEST_P(Clouds, ColourFromAnotherCameraLandsOnWhatItSawThroughBothLenses) {
  Camera color = pinhole({240, 160}, 260, standing({0.5F, 0, 0}, -0.15F));
  sensor.distortion.k1 = -0.2F;
  color.distortion.k1 = 0.25F;
  cloud.eye.to_rig = {};
  cloud.eye.fx = cloud.eye.fy = 130;
  cloud.layers = {layer(sensor, color)};
  int shadowed = 0;
  expect_picture([&](const Hit& hit) {
    if (!sees(sensor, hit)) return view_background;
    shadowed += !hit.is_card && trace({0.5F, 0, 0}, hit.point - Vec3{0.5F, 0, 0}).is_card;
    return sees(color, hit) ? hit.color() : unseen;
  });
  EXPECT_GT(shadowed, 300);
}

TEST_P(Clouds, CamerasMergeByTheirPoses) {
  const Camera second = pinhole({130, 130}, 160, standing({-1.3F, 0.1F, 0.2F}, 0.3F));
  cloud.layers = {layer(sensor, sensor), {}, layer(second, second)};
  expect_picture([&](const Hit& hit) {
    return sees(sensor, hit) || sees(second, hit) ? hit.color() : view_background;
  });
}

TEST_P(Clouds, WithoutColourPointsShowTheirDistanceFromTheirOwnCamera) {
  sensor.to_rig = standing({0, 0, -0.5F}, 0);
  cloud.layers = {{layer(sensor, sensor).depth}};
  cloud.palette = {ColorMap::viridis};
  expect_picture([&](const Hit& hit) {
    return sees(sensor, hit) ? depth_color((hit.point.z - 0.5F) / 5, cloud.palette)
                             : view_background;
  });
}

TEST_P(Clouds, AMeshHasNoCracksIsTornAtTheJumpAndIsLitByItsSlope) {
  cloud.surface = Surface::mesh;
  cloud.paint = Paint::clay;
  cloud.eye.fx = cloud.eye.fy = 400;
  cloud.layers = {layer(sensor, sensor)};
  const Vec3 normal{std::sin(0.35F), 0, -std::cos(0.35F)};  // of the wall and card, from the eye
  const float light = 0.22F + 0.83F * dot(normal, unit({-0.35F, -0.5F, -0.8F}));
  const auto lit = [&](float share) { return static_cast<uint8_t>(255 * share * light); };
  const Rgba clay{lit(0.86F), lit(0.84F), lit(0.8F), 255};
  expect_picture([&](const Hit& hit) { return sees(sensor, hit) ? clay : view_background; });
}

TEST_P(Clouds, PointSizeScalesAPointAboutItsExactPixel) {
  const auto lone = [](int x, int y) { return x == 77 && y == 64 ? 2.0F : 0.0F; };
  cloud.eye = {cloud.area.size, 600, 624, 90, 70.3F};
  for (const auto& [size, side] : {std::pair(0.1F, 1), {1.0F, 5}, {2.5F, 13}}) {
    cloud.layers = {{studio.add(make_plane(Kind::depth, sensor.size, lone).view(), sensor)}};
    cloud.point_size = size;
    paint(cloud);
    EXPECT_EQ(drawn_pixels(), side * side);
    // It projects to (90.8, 71.9) in the area.
    for (const int reach : {-side / 2, side / 2})
      EXPECT_NE(at(cloud.area.x + 91 + reach, cloud.area.y + 72 + reach), view_background);
  }
}

TEST_P(Clouds, NothingIsDrawnBehindTheEyeOrOutsideTheArea) {
  cloud.area = {50, 40, {20, 10}};
  cloud.eye = pinhole(cloud.area.size, 500);
  cloud.lines = {{{-9, 0, 1}, {9, 0, 1}, red}, {{0, -9, -1}, {0, 9, -1}, red}};
  for (const Surface surface : {Surface::points, Surface::mesh}) {
    cloud.surface = surface;
    for (const float yaw : {0.0F, 3.14F}) {
      cloud.eye.to_rig = standing({}, yaw);
      cloud.lines.resize(yaw == 0 ? 2 : 1);
      cloud.layers = {layer(sensor, sensor)};
      paint(cloud);
      EXPECT_EQ(drawn_pixels(), yaw == 0 ? 200 : 0);
    }
  }
}

TEST_P(Clouds, AbsurdDepthDrawsNothing) {
  const Camera camera = pinhole({40, 30}, 30),
               eye = pinhole(canvas, 150, standing({0.1F, 0, 0}, 0.3F));
  const auto picture_with = [&](float sky, Surface surface) {
    const OwnedPlane depth = make_plane(Kind::depth, camera.size, [&](int x, int y) {
      return y < 10 ? sky : trace(camera, x, y).depth;
    });
    paint(CloudDrawing{.area = {0, 0, canvas},
                       .eye = eye,
                       .range = {1, 4},
                       .layers = {{studio.add(depth.view(), camera)}},
                       .surface = surface});
    return picture;
  };
  for (const Surface surface : {Surface::points, Surface::mesh}) {
    const OwnedPlane expected = picture_with(0, surface);
    for (const float sky : {FLT_MAX, 1e37F, 2e9F, INFINITY, NAN})
      EXPECT_TRUE(picture_with(sky, surface) == expected) << sky;
  }
}

TEST_P(Clouds, ALineIsHiddenOnlyByWhatIsInFrontOfIt) {
  cloud.layers = {layer(sensor, sensor)};
  cloud.lines = {{{-1, 0, 2.5F}, {1.3F, 0, 2.5F}, red},
                 {{-1, 0.7F, 3}, {1, 0.7F, 3}, red},
                 {{-0.7F, -0.3F, -5}, {-0.7F, -0.3F, 2}, red}};
  cloud.line_width = 3;
  paint(cloud);
  EXPECT_EQ(at_point({-0.7F, 0, 2.5F}), red);
  EXPECT_EQ(at_point({0.3F, 0, 2.5F}).b, 255) << "behind the card";
  EXPECT_EQ(at_point({-0.5F, 0.7F, 3}), red) << "on the wall";
  EXPECT_EQ(at_point({-0.7F, -0.3F, 0.6F}), red) << "from behind the eye";
  EXPECT_NE(at_point({-0.7F, 0.06F, 2.5F}), red);
}

TEST_P(Clouds, ASplitShowsTheEarlierCloudOnTheLeft) {
  cloud.eye.to_rig = {};
  cloud.layers = {layer(sensor, sensor)};
  cloud.before = {{cloud.layers[0].depth}};
  paint(cloud);
  EXPECT_LE(levels_apart(at_point({-0.1F, 0, 2}), depth_color(0.2F)), 2);
  EXPECT_LE(levels_apart(at_point({0.3F, 0, 2}), Hit{{0.3F, 0, 2}, 2, true}.color()), 4);
}

TEST_P(Clouds, PickingFindsThePointUnderTheCursor) {
  const OwnedPlane depth = depth_from(sensor);
  const std::array layers{HostDepth{depth.view(), sensor}};
  for (const Pixel pixel : {Pixel{110, 85}, Pixel{100, 30}, Pixel{150, 110}}) {
    const Hit hit = trace(cloud.eye, pixel.x, pixel.y);
    const auto found = pick(cloud, layers, {pixel.x + 12.5F, pixel.y + 6.5F});
    ASSERT_TRUE(found);
    EXPECT_LT(length(found->point - hit.point), 0.025);
    EXPECT_LT(length(trace(sensor, found->pixel.x, found->pixel.y).point - found->point), 1e-4);
  }
  cloud.eye.to_rig = standing({}, 3);
  EXPECT_FALSE(pick(cloud, layers, {100, 70}));
}

}  // namespace
}  // namespace depthscope::testing
