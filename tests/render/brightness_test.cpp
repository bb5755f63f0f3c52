#include "picture_test.h"
#include "render/plane_choice.h"
#include "render/survey.h"

namespace depthscope::render {
namespace {

using testing::levels_apart;
using testing::make_plane;

constexpr Camera lit_camera{{200, 150}, 150, 150, 99.5F, 74.5F};

Plan plan_with(const std::vector<std::string>& streams, std::string_view preset = "") {
  FrameShape shape;
  for (const std::string& name : streams) shape.streams.push_back({name, lit_camera});
  return make_plan(parse_preset(preset, "test"), shape, {});
}

template <class Value>
std::optional<Range> brightness_of(const Value& value_at) {
  return survey_brightness(make_plane(Kind::field, {100, 100}, value_at).view());
}

TEST(Brightness, ItsRangeLeavesOutGlintsAndKeepsTheEndOfAScale) {
  const auto glinting = [](int x, int y) { return x == y && x < 50 ? 65535.0F : x * 9.0F; };
  EXPECT_EQ(brightness_of(glinting).value().high, 900);
  EXPECT_EQ(brightness_of([](int x, int) { return x % 3 * 1.0F; }).value().high, 2);
  EXPECT_EQ(brightness_of([](int x, int) { return x % 2 * 255.0F; }).value().high, 255);
  EXPECT_EQ(brightness_of([](int x, int) { return x < 20 ? 65535.0F : 500; }).value().high, 3000);
  EXPECT_FALSE(brightness_of([](int, int) { return 0.0F; }));
}

TEST(Brightness, IsWhatACameraMeasuredWhateverItIsCalled) {
  const Plan plan = plan_with({"depth", "confidence"}, R"(
    [[pass]]
    type = "blur"
    in = "confidence"
    out = "smooth"
    [[pass]]
    type = "range_mask"
    [[pass]]
    type = "sdf"
    out = "infrared")");
  EXPECT_TRUE(is_brightness(plan, plan.find("smooth")));
  EXPECT_EQ(raw_plane_for(plan, plan.find("smooth")), "raw_confidence");
  EXPECT_FALSE(is_brightness(plan, plan.find("infrared")));
  EXPECT_EQ(raw_plane_for(plan, plan.find("infrared")), "");
  EXPECT_EQ(paint_plane(plan, "color"), "");
  EXPECT_EQ(paint_plane(plan, "smooth"), "smooth");
}

TEST(Brightness, InfraredStandsInOnlyForColourThatIsMissing) {
  const Plan both = plan_with({"depth", "color", "infrared"});
  const Plan dark = plan_with({"depth", "infrared"});
  EXPECT_EQ(paint_plane(both, "gone"), "color");
  EXPECT_EQ(raw_paint_plane(both, "color"), "raw_color");
  EXPECT_EQ(raw_paint_plane(both, "infrared"), "raw_infrared");
  EXPECT_EQ(paint_plane(dark, "color"), "infrared");
  EXPECT_EQ(raw_paint_plane(dark, "color"), "raw_infrared");
}

using BrightnessPictures = testing::PictureTest;

TEST_F(BrightnessPictures, AreTheLegendsGreyFlatAndOnACloud) {
  const OwnedPlane ramp = make_plane(Kind::field, canvas, [](int x, int) { return x * 10.0F; });
  const OwnedPlane wall = make_plane(Kind::depth, canvas, [](int, int) { return 2.0F; });
  for (const bool is_cloud : {false, true}) {
    PlaneImage infrared = studio.add(ramp.view(), lit_camera);
    infrared.brightness = Range{0, 1600};
    if (is_cloud) {
      paint(
          {{0, 0, canvas}, lit_camera, {1, 3}, {{studio.add(wall.view(), lit_camera), infrared}}});
    } else {
      paint(PlaneDrawing{{0, 0, canvas}, infrared});
    }
    EXPECT_LE(levels_apart(at(40, 70), {128, 128, 128}), 1);
    for (int x = 0; x < canvas.width; ++x)
      ASSERT_LE(levels_apart(at(x, 70), brightness_color(x / 160.0F)), 1) << x;
  }
}

}  // namespace
}  // namespace depthscope::render
