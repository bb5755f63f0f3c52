// Blends are compared with a ray tracer's picture of a card that hangs in front of a wall.
#include <cmath>

#include "picture_test.h"

namespace depthscope::testing {
namespace {

struct Sight {
  float depth;
  bool is_card;
  Rgba color;  // only the card has any blue
};

Sight sight_of(const Camera& camera, int column, int row) {
  const Vec2 ray = camera.ray({static_cast<float>(column), static_cast<float>(row)});
  const Vec3 from = camera.to_rig.translation, along = camera.to_rig.rotate({ray.x, ray.y, 1});
  const Vec3 on_card = from + along * ((2 - from.z) / along.z);
  const bool is_card = std::abs(on_card.x) < 0.35F && std::abs(on_card.y) < 0.3F;
  const float depth = ((is_card ? 2 : 3) - from.z) / along.z;
  const Vec3 point = from + along * depth;
  const auto level = [](float metres) {
    return static_cast<uint8_t>(110 + 70 * std::sin(metres * 9));
  };
  return {depth,
          is_card,
          {level(point.x), level(point.y), static_cast<uint8_t>(is_card ? 180 : 0), 255}};
}

Camera camera_at(float x, Size size = {240, 180}, float focal = 170) {
  return {
      size, focal, focal, size.width * 0.49F, size.height * 0.51F, {}, {.translation = {x, 0, 0}}};
}

struct Faults {
  float gain = 1;
  int spill = 0;  // pixels by which the card's colour is wider than its depth
  bool is_cut_out = false;
};

class BlendTest : public PictureTest, public ::testing::WithParamInterface<render::Splatting> {
 protected:
  BlendTest() : PictureTest(GetParam()) {}

  render::CloudLayer shoot(const Camera& depth, const Camera& color, Faults faults = {}) {
    const OwnedPlane depths = make_plane(Kind::depth, depth.size, [&](int x, int y) {
      const Sight sight = sight_of(depth, x, y);
      return sight.is_card || !faults.is_cut_out ? sight.depth : 0.0F;
    });
    const OwnedPlane colors = make_plane(Kind::color, color.size, [&](int x, int y) {
      Rgba seen = sight_of(color, x, y).color;
      for (const int aside : {-faults.spill, faults.spill})
        seen.b = std::max(seen.b, sight_of(color, x + aside, y).color.b);
      for (uint8_t* level : {&seen.r, &seen.g, &seen.b}) *level = std::lround(*level * faults.gain);
      return seen;
    });
    return {studio.add(depths.view(), depth), studio.add(colors.view(), color)};
  }
  render::CloudLayer shoot(float x, Faults faults = {}) {
    return shoot(camera_at(x), camera_at(x), faults);
  }

  void blend(std::vector<render::CloudLayer> layers, render::Blending how = {}) {
    paint(render::CloudDrawing{.area = {0, 0, canvas},
                               .eye = eye,
                               .layers = std::move(layers),
                               .surface = render::Surface::blend,
                               .blending = std::move(how)});
  }

  // Of the pixels that are at least `margin` from the card's outline.
  int count(const std::function<bool(Rgba, const Sight&)>& holds, int margin = 2) {
    int found = 0;
    for (int y = 0; y < canvas.height; ++y) {
      for (int x = 0; x < canvas.width; ++x) {
        const Sight sight = sight_of(eye, x, y);
        bool is_clear = true;
        for (const int across : {-margin, margin})
          for (const int down : {-margin, margin})
            is_clear &= sight_of(eye, x + across, y + down).is_card == sight.is_card;
        if (is_clear && holds(at(x, y), sight)) ++found;
      }
    }
    return found;
  }
  int wrong(int levels, int margin = 2) {
    return count(
        [&](Rgba got, const Sight& sight) { return levels_apart(got, sight.color) > levels; },
        margin);
  }
  int blue_on_wall() {
    return count([](Rgba got, const Sight& sight) { return !sight.is_card && got.b > 10; }, 3);
  }

  Camera eye = camera_at(0.03F, canvas, 190);
};

TEST_P(BlendTest, TwoCamerasGiveThePictureBetweenThem) {
  blend({shoot(-0.3F), shoot(0.3F)});
  EXPECT_EQ(wrong(3), 0);
  blend({shoot(-0.3F), shoot(0.3F)}, {.is_quick = true});
  EXPECT_EQ(wrong(12, 5), 0);
}

TEST_P(BlendTest, ANearEyeSeesNoCracks) {
  eye.to_rig.translation = {0.3F, 0, 1.7F};
  blend({shoot(-0.3F), shoot(0.5F)});
  EXPECT_EQ(wrong(6, 9), 0);
}

TEST_P(BlendTest, ColourMayHaveItsOwnPlaceSizeAndLens) {
  const auto lensed = [&](float x) {
    Camera depth = camera_at(x), color = camera_at(x + 0.04F, {400, 300}, 270);
    depth.distortion.k1 = 0.08F;
    color.distortion.k1 = -0.1F;
    return shoot(depth, color);
  };
  blend({lensed(-0.3F), lensed(0.3F)});
  EXPECT_EQ(wrong(4, 3), 0);
}

TEST_P(BlendTest, ExposuresAreEvened) {
  blend({shoot(-0.3F, {.gain = 0.8F}), shoot(0.3F, {.gain = 1.25F})});
  EXPECT_EQ(wrong(5), 0);
}

TEST_P(BlendTest, ColourThatSpillsOverAnEdgeLeavesNoHalo) {
  blend({shoot(-0.3F, {.spill = 1}), shoot(0.3F, {.spill = 1})});
  EXPECT_EQ(blue_on_wall(), 0);
}

TEST_P(BlendTest, WhatOneCameraMissesIsFilledFromTheWall) {
  blend({shoot(-0.3F)});
  EXPECT_EQ(blue_on_wall(), 0);
  EXPECT_EQ(count([](Rgba got, const Sight&) { return got == render::view_background; }, 0), 0);
}

TEST_P(BlendTest, ACutOutKeepsItsBackgroundsAlpha) {
  for (const Rgba background : {Rgba{0, 0, 0, 0}, Rgba{10, 200, 30, 255}}) {
    blend({shoot(-0.3F, {.is_cut_out = true}), shoot(0.3F, {.is_cut_out = true})},
          {.background = background});
    EXPECT_EQ(count([&](Rgba got, const Sight& sight) {
                return sight.is_card ? got.a != 255 || levels_apart(got, sight.color) > 3
                                     : got != background;
              }),
              0);
  }
}

TEST_P(BlendTest, OfManyCamerasTheNearestAreTaken) {
  std::vector<render::CloudLayer> layers;
  for (const float x : {9.0F, 8.0F, 7.0F, 6.0F, -6.0F, -7.0F, -8.0F, -9.0F, -0.3F, 0.3F})
    layers.push_back(shoot(x));
  blend(layers);
  EXPECT_EQ(wrong(3), 0);
}

TEST_P(BlendTest, TheScoreIsThePsnrOfThePicture) {
  blend({shoot(-0.3F), shoot(0.3F)});
  double squares = 0;
  count(
      [&](Rgba got, const Sight& sight) {
        const Rgba real = sight.color;
        for (const int error : {got.r - real.r, got.g - real.g, got.b - real.b})
          squares += error * error;
        return false;
      },
      0);
  const auto score = std::make_shared<std::optional<render::BlendScore>>();
  blend({shoot(-0.3F), shoot(0.3F)}, {.real = shoot(eye, eye).color, .score = score});
  const render::BlendScore found = score->value_or(render::BlendScore{});
  EXPECT_NEAR(found.psnr_db, 10 * std::log10(255.0 * 255 * 3 * canvas.area() / squares), 1);
  EXPECT_GT(found.share, 0.99);
  for (int x = 0; x < canvas.width / 2; ++x)
    EXPECT_LE(levels_apart(at(x, 70), sight_of(eye, x, 70).color), 1) << "left of the split";
}

INSTANTIATE_TEST_SUITE_P(Splatting, BlendTest,
                         ::testing::Values(render::Splatting::in_shader,
                                           render::Splatting::on_host));

}  // namespace
}  // namespace depthscope::testing
