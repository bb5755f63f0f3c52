#include <random>

#include "picture_test.h"

namespace depthscope::testing {
namespace {

using namespace render;

constexpr Rgba white{255, 255, 255, 255};

Rgba numbered(int x, int y) { return {static_cast<uint8_t>(x), static_cast<uint8_t>(y), 99, 255}; }

class Planes : public PictureTest {
 protected:
  template <class Value>
  PlaneImage plane(Kind kind, const Value& value_at, Size size = canvas) {
    return studio.add(make_plane(kind, size, value_at).view(), {size});
  }
  template <class T>
  PlaneImage flat(Kind kind, T value) {
    return plane(kind, [&](int, int) { return value; });
  }

  const Rect whole{0, 0, canvas};
};

TEST_F(Planes, ColourAtItsOwnSizeIsThePlane) {
  paint({whole, plane(Kind::color, numbered)});
  EXPECT_TRUE(picture == make_plane(Kind::color, canvas, numbered));
}

TEST_F(Planes, APictureIsCentredInItsAreaAndKeepsItsShape) {
  paint({{20, 10, {160, 60}}, plane(Kind::color, numbered, {30, 20})});
  for (int y = 0; y < canvas.height; ++y) {
    for (int x = 0; x < canvas.width; ++x) {
      const bool is_on = x >= 55 && x < 145 && y >= 10 && y < 70;
      ASSERT_EQ(at(x, y), is_on ? numbered((x - 55) / 3, (y - 10) / 3) : view_background);
    }
  }
}

TEST_F(Planes, AZoomShowsThePixelsThatItSaysAreThere) {
  PlaneDrawing drawing{{10, 10, {120, 90}}, plane(Kind::color, numbered, {40, 30})};
  drawing.zoom = {4, {0.25F, 0.5F}};
  paint(drawing);
  for (int y = 10; y < 100; ++y) {
    for (int x = 10; x < 130; ++x) {
      const Pixel expected{(x + 50) / 12, (y + 125) / 12};
      ASSERT_EQ(at(x, y), numbered(expected.x, expected.y));
      ASSERT_EQ(drawing.pixel_at({x + 0.5F, y + 0.5F}), expected);
    }
  }
  EXPECT_EQ(at(130, 50), view_background);
  EXPECT_EQ(at(9, 50), view_background);
}

TEST(Zoom, KeepsWhatIsUnderTheCursorAndPansWithIt) {
  std::mt19937 random(1);
  PlaneDrawing drawing{{30, 20, {640, 480}}, {.camera = {{320, 240}}}};
  for (int round = 0; round < 15; ++round) {
    const Vec2 cursor{130.0F + random() % 400, 120.0F + random() % 250};
    const Vec2 before = drawing.to_plane(cursor);
    drawing.zoom = drawing.zoomed(cursor, 1);
    drawing.zoom = drawing.panned({7, -5});
    EXPECT_NEAR(drawing.to_canvas(before).x, cursor.x + 7, 0.6);
    EXPECT_NEAR(drawing.to_canvas(before).y, cursor.y - 5, 0.6);
  }
  drawing.zoom = drawing.panned({1e6F, 1e6F});
  EXPECT_EQ(drawing.pixel_at({30, 20}), Pixel());
  EXPECT_EQ(drawing.pixel_at({29, 20}), std::nullopt);
  EXPECT_EQ(drawing.zoomed({100, 100}, -99), Zoom());
}

TEST(ColorMaps, MatchTheirPublishedColours) {
  const Palette viridis{ColorMap::viridis};
  EXPECT_LE(levels_apart(depth_color(0, viridis), {0xFD, 0xE7, 0x25}), 5);
  EXPECT_LE(levels_apart(depth_color(0.5F, viridis), {0x21, 0x91, 0x8C}), 5);
  EXPECT_LE(levels_apart(depth_color(1, viridis), {0x44, 0x01, 0x54}), 5);
  // The middle of Turbo, which its fit follows only loosely.
  EXPECT_LE(levels_apart(depth_color(0.4F / 0.82F), {0xA4, 0xFC, 0x3C}), 24);
}

TEST_F(Planes, DepthMatchesItsLegendAndNoDepthLooksLikeAHole) {
  const auto ramp = [](int x, int y) { return y < 8 ? 0 : 0.5F + 0.02F * x; };
  for (const ColorMap map : {ColorMap::turbo, ColorMap::viridis, ColorMap::grey}) {
    paint({.area = whole, .plane = plane(Kind::depth, ramp), .range = {1, 4}, .palette = {map}});
    EXPECT_EQ(at(1, 1), missing_color(map));
    EXPECT_GT(levels_apart(at(1, 1), at(6, 1)), 40) << "holes are hatched";
    for (int x = 0; x < canvas.width; ++x) {
      ASSERT_LE(levels_apart(at(x, 50), depth_color((ramp(x, 50) - 1) / 3, {map})), 2);
      ASSERT_GT(levels_apart(at(x, 50), missing_color(map)), 50);
    }
  }
}

TEST_F(Planes, TheEqualisedMapGivesEachColourAsManyPixels) {
  const auto curve = [](int x, int) { return 1 + 4 * std::pow(x / 199.0F, 3.0F); };
  const OwnedPlane depth = make_plane(Kind::depth, canvas, curve);
  const Palette palette{ColorMap::equalised, survey_depth(depth.view(), {canvas}).quantiles()};
  paint({.area = whole, .plane = plane(Kind::depth, curve), .range = {1, 5}, .palette = palette});
  for (int x = 40; x < canvas.width; ++x)
    ASSERT_LE(levels_apart(at(x, 9), depth_color(x / 199.0F)), 20) << x;
}

TEST_F(Planes, AMaskTintsWhatIsUnderItOrStandsAlone) {
  const auto halves = [](int x, int) -> uint8_t { return x < 100 ? 0 : 255; };
  paint({whole, plane(Kind::mask, halves), flat(Kind::color, Rgba{0, 200, 100, 255})});
  EXPECT_LE(levels_apart(at(99, 9), {0, 110, 55}), 1);
  EXPECT_LE(levels_apart(at(100, 9), {128, 125, 139}), 1);
  paint({whole, plane(Kind::mask, halves), flat(Kind::depth, 1.0F), {1, 2}});
  EXPECT_LE(levels_apart(at(99, 9), {140, 140, 140}), 1);
  EXPECT_LE(levels_apart(at(100, 9), {255, 153, 217}), 1);
  paint({whole, plane(Kind::mask, halves)});
  EXPECT_EQ(at(99, 9), (Rgba{0, 0, 0, 255}));
  EXPECT_EQ(at(100, 9), white);
}

TEST_F(Planes, AFieldHasSignedColoursAndContoursAtRoundValues) {
  const auto slope = [](int x, int) { return x - 99.5F; };
  paint({.area = whole, .plane = plane(Kind::field, slope), .range = {-100, 100}});
  ASSERT_EQ(contour_step({-100, 100}), 20);
  EXPECT_EQ(at(99, 9), white);
  for (int x = 1; x < 199; ++x) {
    if (x == 99) continue;
    ASSERT_EQ(at(x, 9).b > at(x, 9).r, x < 100);
    ASSERT_EQ(levels_apart(at(x, 9), signed_color((x + 0.5F) / 200)) > 30, x % 20 == 19) << x;
  }
}

TEST_F(Planes, ATensorsThreePlanesAreRedGreenAndBlue) {
  const auto stacked = [](int x, int y) { return (y < 150 ? x : y < 300 ? y - 150 : 99) / 255.0F; };
  paint({whole, plane(Kind::tensor, stacked)});
  EXPECT_TRUE(picture == make_plane(Kind::color, canvas, numbered));
}

TEST_F(Planes, ASplitShowsTheEarlierPlaneOnTheLeft) {
  constexpr Rgba marked{255, 0, 0, 255};
  for (const float split : {0.0F, 0.25F, 1.0F}) {
    paint({.area = whole,
           .plane = plane(Kind::color, numbered),
           .before = plane(Kind::color, [&](int, int) { return marked; }, {100, 75}),
           .split = split});
    for (int x = 0; x < canvas.width; ++x)
      ASSERT_EQ(at(x, 9), x < split * 200 ? marked : x == 50 && split > 0 ? white : numbered(x, 9));
  }
}

TEST_F(Planes, ADifferenceOfDepthsShowsItsSignAndWhatWasGainedOrLost) {
  const auto bands = [](std::array<float, 6> depths) {
    return [=](int x, int) { return depths[x / 34]; };
  };
  paint({.area = whole,
         .plane = plane(Kind::depth, bands({2, 2.05F, 1.8F, 2, 0, 0})),
         .before = plane(Kind::depth, bands({2, 2, 2, 0, 2, 0})),
         .comparison = Comparison::difference,
         .difference_reach = 0.1F});
  const std::array expected{difference_color(0.5F),
                            difference_color(0.75F),
                            difference_color(0),
                            gained_color,
                            lost_color,
                            missing_color(ColorMap::turbo)};
  for (int band = 0; band < 6; ++band)
    EXPECT_LE(levels_apart(at(band * 34, 0), expected[band]), 1) << band;
}

TEST_F(Planes, ADifferenceOfColoursFollowsTheChannelThatChangedMost) {
  paint({.area = whole,
         .plane = flat(Kind::color, Rgba{110, 100, 49, 255}),
         .before = flat(Kind::color, Rgba{100, 100, 100, 255}),
         .comparison = Comparison::difference,
         .difference_reach = 0.4F});
  EXPECT_LE(levels_apart(at(9, 9), difference_color(0.25F)), 1);
}

}  // namespace
}  // namespace depthscope::testing
