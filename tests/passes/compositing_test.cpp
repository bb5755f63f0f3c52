// The passes that cut out and mix, against their definitions written plainly.
#include <cmath>
#include <cstring>

#include "tests/passes/trial.h"

namespace depthscope::testing {
namespace {

const std::vector<Frame>& small_frames() {
  static const std::vector<Frame> frames = [] {
    std::vector<Frame> all = awkward_frames();
    std::erase_if(all, [](const Frame& frame) { return frame.depth().camera.size.area() > 2000; });
    return all;
  }();
  return frames;
}

TEST(Compositing, ThresholdsAndColourAdjustment) {
  for (const Frame& frame : small_frames()) {
    Trial range(frame, "type='range_mask', near=0, far=2");
    const Numbers depth = range["ingested"], color = range["picture"];
    range.expect(0, [&](int x, int y, int) { return 255 * (depth(x, y) > 0 && depth(x, y) <= 2); });
    Trial(frame, "type='self_mask', in='color', threshold=150").expect(0, [&](int x, int y, int) {
      return 255 * (std::max({color(x, y, 0), color(x, y, 1), color(x, y, 2)}) > 150);
    });
    Trial(frame, "type='scale_offset', scale=2, offset=-3").expect(1e-6, [&](int x, int y, int) {
      return std::max(2 * depth(x, y) - 3, 0.0);
    });
    Trial(frame, "type='color_adjust', scale=[1.5,1.5,1.5], offset=[-9,-9,-9]")
        .expect(0, [&](int x, int y, int c) {
          return std::clamp(std::floor((color(x, y, c) - 9) * 1.5 + 0.5), 0.0, 255.0);
        });
  }
}

TEST(Compositing, MasksCombineAndApply) {
  for (const Frame& frame : small_frames()) {
    Trial keyed(frame, "type='apply_mask', mask='soft', background=[0,100,200]");
    const Numbers soft = keyed["soft"], near = keyed["near"], color = keyed["picture"];
    const Numbers depth = keyed["ingested"];
    keyed.expect(0.5, [&](int x, int y, int c) {
      return std::lerp(100.0 * c, color(x, y, c), soft(x, y) / 255);
    });
    Trial(frame, "type='apply_mask', in='depth', mask='soft', invert=true")
        .expect(0, [&](int x, int y, int) { return soft(x, y) < 128 ? depth(x, y) : 0; });
    const auto combined = [&](const std::string& op, double (*ideal)(double, double)) {
      Trial(frame, "type='combine_masks', in='soft', with='near', op='" + op + "'")
          .expect(0, [&](int x, int y, int) { return ideal(soft(x, y), near(x, y)); });
    };
    combined("and", [](double a, double b) { return std::min(a, b); });
    combined("or", [](double a, double b) { return std::max(a, b); });
    combined("xor", [](double a, double b) { return std::abs(a - b); });
    combined("subtract", [](double a, double b) { return std::max(a - b, 0.0); });
    combined("not", [](double a, double) { return 255 - a; });
  }
}

TEST(Compositing, EdgesLieInsideMasksAndOnTheNearSideOfJumps) {
  for (const Frame& frame : small_frames()) {
    Trial outline(frame, "type='edge', in='soft'");
    const Numbers soft = outline["soft"], depth = outline["ingested"];
    const auto around = [](const Numbers& plane, int x, int y) {
      return std::minmax({plane(x - 1, y), plane(x + 1, y), plane(x, y - 1), plane(x, y + 1)});
    };
    outline.expect(0, [&](int x, int y, int) {
      return 255 * (soft(x, y) >= 128 && around(soft, x, y).first < 128);
    });
    for (const bool holes : {false, true})
      Trial(frame, fmt::format("type='edge', in='depth', jump=0.25, holes={}", holes))
          .expect(0, [&](int x, int y, int) {
            const auto [least, most] = around(depth, x, y);
            return 255 * (depth(x, y) > 0 && (most > 1.25 * depth(x, y) || (holes && least == 0)));
          });
  }
}

TEST(Compositing, MorphologyIsTheExtremeOfItsWindow) {
  for (const Frame& frame : small_frames()) {
    for (const auto& [radius, is_disk] : {std::pair{1, false}, {9, false}, {2, true}, {7, true}}) {
      const auto settings = [r = radius, disk = is_disk](const char* op) {
        return fmt::format("type='morphology', in='soft', op='{}', radius={}, shape='{}'", op, r,
                           disk ? "disk" : "square");
      };
      const auto extreme = [r = radius, disk = is_disk](const Numbers& in, int sign) {
        return window_extreme(in, r, disk, sign);
      };
      Trial eroded(frame, settings("erode")), dilated(frame, settings("dilate"));
      eroded.expect(0, extreme(eroded["soft"], -1));
      dilated.expect(0, extreme(dilated["soft"], 1));
      Trial(frame, settings("open")).expect(0, extreme(eroded["result"], 1));
      Trial(frame, settings("close")).expect(0, extreme(dilated["result"], -1));
    }
  }
}

TEST(Compositing, DistancesAreExactAtEveryCap) {
  for (const Frame& frame : small_frames()) {
    const Numbers near = Trial(frame, "type='temporal'")["near"];
    const Numbers exact{paint<float>(Kind::field, near.view.size,
                                     [&](int x, int y) { return signed_distance(near, x, y); })};
    for (const double cap : {1.0, 2.5, 17.0, 127.0, 128.0, 16384.0})
      Trial(frame, fmt::format("type='sdf', in='near', max_distance={}", cap))
          .expect(0, [&](int x, int y, int) { return std::clamp(exact(x, y), -cap, cap); });
  }
}

TEST(Compositing, DistancesStayExactBeyondWhatAFloatCanSquare) {
  const Frame frame = depth_frame({16384, 3}, [](int x, int y) { return x + y == 0 ? 1 : 0; });
  Trial(frame, "type='sdf', in='near', max_distance=16384").expect(0, [](int x, int y, int) {
    return x + y == 0 ? -1 : static_cast<float>(std::hypot(x, y));
  });
}

TEST(Compositing, FieldsFeatherAndRamp) {
  for (const Frame& frame : small_frames()) {
    Trial soft(frame, "type='feather', width=9.5, shift=-1.25");
    const Numbers field = soft["field"], near = soft["near"];
    soft.expect(0.501, [&](int x, int y, int) {
      return 255 * std::clamp(0.5 - (field(x, y) + 1.25) / 9.5, 0.0, 1.0);
    });
    Trial(frame, "type='feather', width=0").expect(0, [&](int x, int y, int) {
      return near(x, y);
    });
    Trial ramp(frame,
               "type='sdf', in='near', max_distance=2}, "
               "{type='gradient', with='result', mask='near', out='result'");
    ramp.expect(1e-6, [&](int x, int y, int) {
      const double a = std::abs(field(x, y));
      return near(x, y) > 0 ? a / (a + std::min(a, 2.0)) : 0;
    });
  }
}

TEST(Compositing, BlurIsAGaussianOverThePixelsPresent) {
  for (const Frame& frame : small_frames()) {
    for (const auto& [name, sigma, tolerance] : {std::tuple{"picture", 1.4, 0.8},
                                                 {"near", 0.3, 0.8},
                                                 {"soft", 32.0, 0.8},
                                                 {"ingested", 2.0, 1e-4},
                                                 {"field", 2.0, 1e-4}}) {
      Trial trial(frame, fmt::format("type='blur', in='{}', sigma={}, mask='soft', invert=true",
                                     name, sigma));
      trial.expect(tolerance, gaussian_outside(trial[name], trial["soft"], sigma));
    }
  }
}

TEST(Compositing, BlurLeavesAFlatMaskFlat) {
  const Frame frame = depth_frame({300, 210}, [](int, int) { return 1; });
  for (const double sigma : {0.3, 0.5, 0.8, 1.3, 2.0, 3.0, 5.0, 8.0, 13.0, 21.0, 32.0})
    Trial(frame, fmt::format("type='blur', in='near', sigma={}", sigma))
        .expect(0, [](int, int, int) { return 255; });
}

TEST(Compositing, DirectionalBlurFollowsItsGuide) {
  for (const Frame& frame : small_frames()) {
    for (const bool turns : {false, true}) {
      Trial trial(frame, fmt::format("type='directional_blur', radius=2, step=0.8, along='{}'",
                                     turns ? "tangent" : "normal"));
      const Numbers in = trial["picture"], field = trial["field"];
      trial.expect(0.501, [&](int x, int y, int c) {
        const double gx = field(x + 1, y) - field(x - 1, y), gy = field(x, y + 1) - field(x, y - 1);
        const double length = std::max(std::hypot(gx, gy), 1e-30);
        const double dx = (turns ? -gy : gx) / length, dy = (turns ? gx : gy) / length;
        double sum = 0, total = 0;
        for (const double t : {-1.6, -0.8, 0.0, 0.8, 1.6}) {
          sum += std::exp(-t * t / 2) * in.bilinear(x + t * dx, y + t * dy, c);
          total += std::exp(-t * t / 2);
        }
        return sum / total;
      });
    }
  }
}

TEST(Compositing, LetterboxFitsEveryKindAndKeepsTheCloudInPlace) {
  const Frame frame = random_frames({.size = {65, 17}, .count = 1})[0];
  const auto source = [](int x, int y) {
    return std::pair{(x + 0.5 - 24) * 65 / 48 + 32.5, (y + 0.5 - 15) * 65 / 48 + 8.5};
  };
  Trial tensor(frame, "type='letterbox', width=48, height=30, pad=51");
  const Numbers color = tensor["picture"], depth = tensor["ingested"];
  tensor.expect(1e-4, [&](int x, int y, int c) {
    const auto [u, v] = source(x, y);
    return v < 0 || v > 17 ? 0.2 : color.bilinear(u - 0.5, v - 0.5, c) / 255;
  });
  Trial(frame, "type='letterbox', in='depth', width=48, height=30")
      .expect(0, [&](int x, int y, int) {
        const auto [u, v] = source(x, y);
        return v < 0 || v > 17 ? 0 : depth(static_cast<int>(u), static_cast<int>(v));
      });
  const Camera fitted =
      Chain("{type='letterbox', in='depth', width=48, height=30, out='d'}").push(frame).camera("d");
  const Vec2 seen = frame.depth().camera.project(fitted.unproject({7, 12}, 2));
  EXPECT_NEAR(seen.x + 0.5, source(7, 12).first, 1e-3);
  EXPECT_NEAR(seen.y + 0.5, source(7, 12).second, 1e-3);
}

TEST(Compositing, ColoursAreSelectedByRangesAndPicks) {
  const std::vector<Rgba> colors{{0, 200, 0},   {0, 200, 90},  {0, 200, 110}, {150, 200, 150},
                                 {0, 40, 0},    {200, 0, 20},  {200, 20, 0},  {128, 128, 128},
                                 {30, 60, 200}, {40, 70, 215}, {30, 110, 200}};
  const Size size{static_cast<int>(colors.size()), 1};
  Frame frame = depth_frame(size, [](int, int) { return 1; });
  frame.set("color", as_image(paint<Rgba>(Kind::color, size, [&](int x, int) { return colors[x]; }),
                              frame.depth().camera));
  const auto selected = [&](const std::string& settings) {
    const Numbers mask = Trial(frame, "type='color_mask'" + settings)["result"];
    std::string marks;
    for (int x = 0; x < size.width; ++x) marks += mask(x, 0) == 255 ? '#' : '.';
    return marks;
  };
  EXPECT_EQ(selected(""), "##.........");
  EXPECT_EQ(selected(", hue=[350,10]"), ".....##....");
  EXPECT_EQ(selected(", hue=[0,360], saturation=[0,0]"), ".......#...");
  EXPECT_EQ(selected(", include=[[30,60,200]]"), "##......##.");
  EXPECT_EQ(selected(", include=[[30,60,200]], ranges=false, tolerance=0"), "........#..");
  EXPECT_EQ(selected(", exclude=[[0,210,0]]"), ".#.........");
}

TEST(Compositing, TemporalBlendsNoiseFollowsMotionAndHoldsHoles) {
  const auto played = [](const std::vector<float>& metres) {
    Chain chain("{type='temporal', blend=0.75, hold=1, out='result'}");
    for (const float depth : metres)
      chain.push(depth_frame({9, 9}, [=](int, int) { return depth; }));
    return chain.plane("result").as<float>().at(4, 4);
  };
  EXPECT_FLOAT_EQ(played({2, 2.04F}), 2.01F);
  EXPECT_EQ(played({2, 2.1F}), 2.1F);
  EXPECT_EQ(played({1, 1.04F}), 1.04F);
  EXPECT_EQ(played({2, 0}), 2);
  EXPECT_EQ(played({2, 0, 0}), 0);
}

}  // namespace
}  // namespace depthscope::testing
