#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "tests/passes/chain.h"
#include "tests/support/error_text.h"

namespace depthscope::testing {
namespace {

constexpr Size strip{96, 24};

Frame strip_of(const std::function<float(int x)>& metres, const std::function<int(int x)>& grey) {
  Frame frame = depth_frame(strip, [&](int x, int /*y*/) { return metres(x); });
  frame.depth().camera.fx = frame.depth().camera.fy = 600;
  const auto color = [&](int x, int /*y*/) {
    const auto level = static_cast<uint8_t>(grey(x));
    return Rgba{level, level, level, 255};
  };
  frame.set("color", as_image(paint<Rgba>(Kind::color, strip, color), frame.depth().camera));
  return frame;
}

Frame masked(Frame frame, const std::function<int(int x)>& level) {
  const auto pixel = [&](int x, int /*y*/) { return level(x); };
  frame.set("mask", as_image(paint<uint8_t>(Kind::mask, strip, pixel), frame.depth().camera));
  return frame;
}

float ramp_from_40_to_50(int x) { return 2 + std::clamp(x - 40, 0, 10) / 10.0F; }

TEST(SnapDepth, ARampBecomesAStepAtTheEdgeInColourOrElseHalfWay) {
  for (const auto& [edge, step] : {std::pair{43, 43}, {48, 48}, {0, 46}}) {
    const Frame frame =
        strip_of(ramp_from_40_to_50, [at = edge](int x) { return x < at ? 30 : 200; });
    const OwnedPlane depth = Chain("{type = 'snap_depth'}").push(frame).plane("depth");
    for (int x = 0; x < strip.width; ++x)
      EXPECT_NEAR(depth.as<float>().at(x, 12), x < step ? 2 : 3, 1e-3)
          << x << " with an edge at " << edge;
  }
}

TEST(SnapDepth, FingersOfAnyWidthKeepTheirDepth) {
  for (int width = 1; width <= 5; ++width) {
    const auto off = [&](int x) { return std::max({40 - x, x - 39 - width, 0}); };
    const Frame frame = strip_of([&](int x) { return 2 + std::min(off(x), 4) / 4.0F; },
                                 [&](int x) { return off(x) == 0 ? 200 : 30; });
    const OwnedPlane depth = Chain("{type = 'snap_depth'}").push(frame).plane("depth");
    for (int x = 0; x < strip.width; ++x)
      EXPECT_NEAR(depth.as<float>().at(x, 12), off(x) == 0 ? 2 : 3, 1e-3)
          << x << " of width " << width;
  }
}

TEST(SnapDepth, ALongSteepSurfaceAndHolesStay) {
  const Frame frame = strip_of([](int x) { return x == 90 ? 0 : 1 + x * 0.03F; },
                               [](int x) { return x % 2 * 200; });
  Chain chain("{type = 'snap_depth'}");
  const OwnedPlane depth = chain.push(frame).plane("depth"), raw = chain.plane("raw_depth");
  EXPECT_EQ(
      share(
          strip, [](int x, int /*y*/) { return x <= 90; },
          [&](int x, int y) { return depth.as<float>().at(x, y) == raw.as<float>().at(x, y); }),
      1);
}

TEST(SnapMask, AnEdgeMovesToThatInColourOrInDepth) {
  const Frame by_color =
      strip_of([](int) { return 2.0F; }, [](int x) { return x < 48 ? 200 : 30; });
  const Frame by_depth =
      strip_of([](int x) { return x < 48 ? 2.0F : 3.0F; }, [](int) { return 90; });
  for (const Frame& frame : {by_color, by_depth}) {
    for (const int end : {44, 48, 52}) {
      Chain chain("{type = 'snap_mask', depth = 'depth', radius = 18}");
      const OwnedPlane matte =
          chain.push(masked(frame, [&](int x) { return x < end ? 255 : 0; })).plane("mask");
      for (int x = 0; x < strip.width; ++x)
        EXPECT_EQ(matte.as<uint8_t>().at(x, 12) >= 128, x < 48) << x << " from " << end;
    }
  }
}

TEST(SnapMask, ASmallMaskComesBackAtTheGuidesSizeAndSharperThanEnlarged) {
  const Frame frame = demo_scene().frame(demo_index);
  const auto wrong_with = [&](const std::string& settings) {
    Chain chain(
        "{type = 'fill_holes'}, {type = 'decimate', out = 'small', factor = 4}, "
        "{type = 'range_mask', in = 'small', far = 2.2}, {type = 'snap_mask', " +
        settings + "}");
    const OwnedPlane matte = chain.push(frame).plane("mask");
    EXPECT_EQ(chain.camera("mask"), frame.depth().camera);
    return share(
        demo_size, [](int x, int y) { return x > 110 && x < 270 && y < 140; },
        [&](int x, int y) {
          return (matte.as<uint8_t>().at(x, y) >= 128) !=
                 (demo_truth().labels[demo_truth().at(x, y)] == demo::Label::subject);
        });
  };
  EXPECT_LT(wrong_with("depth = 'depth'"), 0.6 * wrong_with("radius = 1, color_threshold = 765"));
}

TEST(SnapMask, AStillEdgeIsSoftAndCalmAndAMovingOneLeavesNoTrail) {
  const auto flicker_with = [](const std::string& steadiness) {
    std::mt19937 random(2);
    Chain chain("{type = 'snap_mask', steadiness = " + steadiness + "}");
    const Frame plain = strip_of([](int) { return 2.0F; }, [](int) { return 90; });
    int flicker = 0, level = 0;
    for (int index = 0; index < 40; ++index) {
      const int end = 46 + static_cast<int>(random() % 5);
      chain.push(masked(plain, [&](int x) { return x < end ? 255 : 0; }));
      const int last = std::exchange(level, chain.plane("mask").as<uint8_t>().at(48, 12));
      flicker += index > 0 ? std::abs(level - last) : 0;
      const OwnedPlane matte = chain.plane("mask");
      EXPECT_GE(std::count_if(matte.as<uint8_t>().row(12), matte.as<uint8_t>().row(13),
                              [](int one) { return one > 0 && one < 255; }),
                2);
    }
    return flicker;
  };
  EXPECT_LT(3 * flicker_with("0.8"), flicker_with("0"));

  Chain chain("{type = 'snap_mask'}");
  for (int edge = 30; edge < 60; edge += 3) {
    const auto level = [&](int x) { return x < edge ? 255 : 0; };
    const OwnedPlane matte =
        chain.push(masked(strip_of([](int) { return 2.0F; }, level), level)).plane("mask");
    for (int x = 0; x < strip.width; ++x) EXPECT_EQ(matte.as<uint8_t>().at(x, 12), level(x)) << x;
  }
}

TEST(SnapMask, AMaskFromAnotherCameraIsRefused) {
  EXPECT_THAT(
      error_text([] {
        Chain("{type = 'range_mask'}, {type = 'snap_mask'}").push(awkward_frames(false).back());
      }),
      ::testing::HasSubstr("put an align pass before it"));
}

}  // namespace
}  // namespace depthscope::testing
