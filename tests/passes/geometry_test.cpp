#include <cmath>

#include "tests/passes/chain.h"
#include "tests/support/error_text.h"

namespace depthscope::testing {
namespace {

constexpr Size frame_size{160, 120};

// A square at 1 m before a wall at 4 m, and a colour camera 0.1 m to the right: the square moves
// 16 pixels to the left and the wall 4. Colour's red is its column, and the mask is the square.
Frame square_before_wall() {
  const auto is_square = [](int x, int y) { return x >= 60 && x < 100 && y >= 40 && y < 80; };
  Frame frame =
      depth_frame(frame_size, [&](int x, int y) { return is_square(x, y) ? 1.0F : 4.0F; });
  Camera beside = frame.depth().camera;
  beside.to_rig.translation.x = 0.1F;
  const auto column = [](int x, int /*y*/) { return Rgba{static_cast<uint8_t>(x), 9, 9, 255}; };
  frame.set("color", as_image(paint<Rgba>(Kind::color, frame_size, column), beside));
  frame.set("mask",
            as_image(paint<uint8_t>(Kind::mask, frame_size,
                                    [&](int x, int y) { return is_square(x, y) ? 255 : 7; }),
                     frame.depth().camera));
  return frame;
}

TEST(Align, IsFreeWhenRegistered) {
  Chain chain("{type = 'align'}, {type = 'align', in = 'color', to = 'depth'}");
  chain.push(awkward_frames().back());
  EXPECT_EQ(chain.state(0), PassStatus::State::free);
  EXPECT_EQ(chain.state(1), PassStatus::State::free);
}

TEST(Align, MovesEachSurfaceByItsParallaxAndLeavesTheShadowEmpty) {
  const Frame frame = square_before_wall();
  Chain chain("{type = 'align', in = 'mask'}, {type = 'align'}");
  chain.push(frame);
  const auto seen = [](int x, int y) {
    const bool is_level = y >= 40 && y < 80;
    if (is_level && x >= 44 && x < 84) return 1.0F;
    return (is_level && x >= 84 && x < 96) || x >= 156 ? 0.0F : 4.0F;
  };
  const auto mask = [&](int x, int y) { return seen(x, y) == 1 ? 255 : seen(x, y) == 4 ? 7 : 0; };
  EXPECT_EQ(first_difference(chain.plane("depth"), paint<float>(Kind::depth, frame_size, seen)),
            "");
  EXPECT_EQ(first_difference(chain.plane("mask"), paint<uint8_t>(Kind::mask, frame_size, mask)),
            "");
  EXPECT_EQ(chain.camera("depth"), frame.find("color")->camera);
}

TEST(Align, GivesNoColourToWhatTheColourCameraCannotSee) {
  Chain chain("{type = 'align', in = 'color', to = 'depth'}");
  const OwnedPlane expected = paint<Rgba>(Kind::color, frame_size, [](int x, int y) -> Rgba {
    const bool is_level = y >= 40 && y < 80;
    if (x < 4 || (is_level && x >= 48 && x < 60)) return {0, 0, 0, 255};
    return {static_cast<uint8_t>(x - (is_level && x >= 60 && x < 100 ? 16 : 4)), 9, 9, 255};
  });
  EXPECT_EQ(first_difference(chain.push(square_before_wall()).plane("color"), expected), "");
}

TEST(Align, PutsASlantedPlaneWhereTheOtherLensSeesItWithNoCracks) {
  Frame frame = random_frames({.size = frame_size, .count = 1, .is_registered = false})[0];
  const Camera from = frame.depth().camera, to = frame.find("color")->camera;
  const auto plane_depth = [](const Camera& camera, int x, int y) {
    const Vec3 normal{0.3F, 0.2F, 1};
    const Vec3 ray = camera.to_rig.rotate(camera.unproject({x + 0.0F, y + 0.0F}, 1));
    return (2 - dot(normal, camera.to_rig.translation)) / dot(normal, ray);
  };
  frame.set("depth", as_image(paint<float>(Kind::depth, frame_size,
                                           [&](int x, int y) { return plane_depth(from, x, y); }),
                              from));
  const OwnedPlane moved = Chain("{type = 'align'}").push(frame).plane("depth");
  const auto is_in_view = [&](int x, int y) {
    const Vec2 at =
        from.project(to.to_rig.apply(to.unproject({x + 0.0F, y + 0.0F}, plane_depth(to, x, y))));
    return at.x > 0 && at.y > 0 && at.x < frame_size.width - 1 && at.y < frame_size.height - 1;
  };
  const auto is_true = [&](int x, int y) {
    return std::abs(moved.as<float>().at(x, y) - plane_depth(to, x, y)) < 0.008F;
  };
  EXPECT_EQ(share(to.size, is_in_view, is_true), 1);
}

TEST(Align, KeepsTheDemoOnItsTrueSurfaces) {
  const demo::Truth& truth = demo_truth();
  const Camera from = demo_scene().camera();
  Camera to = from.resized({400, 300});
  to.to_rig.translation = to.to_rig.translation + Vec3{0.05F, 0.01F, -0.02F};
  const auto true_depth = [&](int x, int y) { return truth.depth[truth.at(x, y)]; };
  const Frame frame{
      .streams = {{as_image(paint<float>(Kind::depth, demo_size, true_depth), from), "depth"},
                  {as_image(OwnedPlane(Kind::color, to.size), to), "color"}}};
  const OwnedPlane moved = Chain("{type = 'align'}").push(frame).plane("depth");
  const View<float> depth = moved.as<float>();
  const auto is_read = [&](int x, int y) { return depth.at(x, y) > 0; };
  const auto is_true = [&](int x, int y) {
    const Vec3 point = (from.to_rig.inverse() * to.to_rig)
                           .apply(to.unproject({x + 0.0F, y + 0.0F}, depth.at(x, y)));
    const Vec2 at = from.project(point);
    return distance_to_truth(std::lround(at.x), std::lround(at.y), point.z, 1) < 1e-3F;
  };
  EXPECT_GT(share(to.size, [](int, int) { return true; }, is_read), 0.93);
  EXPECT_EQ(share(to.size, is_read, is_true), 1);
}

TEST(Align, RefusesDepthFromAThirdCamera) {
  Frame frame = square_before_wall();
  frame.find("mask")->camera.fx *= 2;
  EXPECT_NE(error_text([&] {
              Chain("{type = 'align', in = 'mask'}").push(frame);
            }).find("depth must be seen from the camera of `in` or of `to`"),
            std::string::npos);
}

TEST(Decimate, EqualsAPlainReference) {
  for (const Frame& frame : awkward_frames()) {
    for (const int factor : {2, 3, 4, 7, 16}) {
      Chain chain(
          fmt::format("{{type = 'decimate', factor = {0}}},"
                      "{{type = 'decimate', factor = {0}, in = 'color'}},"
                      "{{type = 'decimate', factor = {0}, in = 'mask'}}",
                      factor));
      const OwnedPlane depth = chain.push(frame).plane("raw_depth");
      const OwnedPlane color = chain.plane("raw_color"), mask = chain.plane("raw_mask");
      const Size full = frame.depth().camera.size;
      const Size small{divide_up(full.width, factor), divide_up(full.height, factor)};
      const auto at = [&](auto view, int x, int y, int column, int row) {
        return view.at(lesser(x * factor + column, full.width - 1),
                       lesser(y * factor + row, full.height - 1));
      };
      const auto median = [&](int x, int y) {
        const int samples = lesser(factor, 4);
        const auto offset = [&](int i) { return factor > 4 ? (2 * i + 1) * factor / 8 : i; };
        std::vector<float> block;
        for_pixels({samples, samples}, [&](int i, int j) {
          block.push_back(at(depth.as<float>(), x, y, offset(i), offset(j)));
        });
        return lower_median_of(block);
      };
      const auto mean = [&](const std::function<int(int, int)>& level) {
        double sum = 0;
        for_pixels({factor, factor}, [&](int i, int j) { sum += level(i, j); });
        return static_cast<uint8_t>(std::lround(sum / (factor * factor)));
      };
      const auto mean_mask = [&](int x, int y) {
        return mean([&](int i, int j) { return at(mask.as<uint8_t>(), x, y, i, j); });
      };
      const auto mean_color = [&](int x, int y) {
        const auto of = [&](uint8_t Rgba::* part) {
          return mean([&](int i, int j) { return at(color.as<Rgba>(), x, y, i, j).*part; });
        };
        return Rgba{of(&Rgba::r), of(&Rgba::g), of(&Rgba::b), 255};
      };
      SCOPED_TRACE(factor);
      EXPECT_EQ(first_difference(chain.plane("depth"), paint<float>(Kind::depth, small, median)),
                "");
      EXPECT_EQ(first_difference(chain.plane("mask"), paint<uint8_t>(Kind::mask, small, mean_mask)),
                "");
      EXPECT_EQ(first_difference(chain.plane("color"), paint<Rgba>(Kind::color, small, mean_color)),
                "");
    }
  }
}

TEST(Decimate, KeepsTheDemoOnItsTrueSurfaces) {
  Chain chain("{type = 'decimate', factor = 3}");
  const OwnedPlane small = chain.push(demo_scene().frame(demo_index)).plane("depth");
  const View<float> depth = small.as<float>();
  const Camera camera = chain.camera("depth");
  const auto is_true = [&](int x, int y) {
    const float metres = depth.at(x, y);
    const Vec2 at = demo_scene().camera().project(camera.unproject({x + 0.0F, y + 0.0F}, metres));
    EXPECT_LT(std::hypot(at.x - (3 * x + 1), at.y - (3 * y + 1)), 1e-3);
    return distance_to_truth(3 * x + 1, 3 * y + 1, metres, 1) <
           4 * demo::noise_at_1_m * metres * metres;
  };
  // The rest are the sensor's own flying pixels.
  EXPECT_GT(share(camera.size, [&](int x, int y) { return depth.at(x, y) > 0; }, is_true), 0.99);
}

TEST(Undistort, IsFreeForAPinhole) {
  EXPECT_EQ(Chain("{type = 'undistort'}").push(awkward_frames().back()).state(0),
            PassStatus::State::free);
}

TEST(Undistort, ShowsWhereTheLensPutsEachRay) {
  Frame frame = random_frames({.size = frame_size, .count = 1})[0];
  Camera lens = frame.depth().camera;
  lens.distortion = {0.3F, -0.05F, 0.004F, -0.003F};
  frame.depth().camera = frame.find("color")->camera = frame.find("mask")->camera = lens;
  Chain chain(
      "{type = 'undistort'}, {type = 'undistort', in = 'color'},"
      "{type = 'undistort', in = 'mask'}");
  const OwnedPlane depth = chain.push(frame).plane("raw_depth"), mask = chain.plane("raw_mask");
  const OwnedPlane color = chain.plane("raw_color"), straight = chain.plane("color");
  EXPECT_FALSE(chain.camera("depth").is_distorted());
  const auto source = [&](int x, int y) {
    return lens.project({(x - lens.cx) / lens.fx, (y - lens.cy) / lens.fy, 1});
  };
  const auto nearest = [&](auto view) {
    return [&source, view](int x, int y) {
      const int column = std::lround(source(x, y).x), row = std::lround(source(x, y).y);
      return view.contains(column, row) ? view.at(column, row) : 0;
    };
  };
  EXPECT_EQ(first_difference(chain.plane("depth"),
                             paint<float>(Kind::depth, frame_size, nearest(depth.as<float>()))),
            "");
  EXPECT_EQ(first_difference(chain.plane("mask"),
                             paint<uint8_t>(Kind::mask, frame_size, nearest(mask.as<uint8_t>()))),
            "");
  const View<Rgba> in = color.as<Rgba>();
  EXPECT_EQ(straight.as<Rgba>().at(0, 0), (Rgba{0, 0, 0, 255}));
  for_pixels(frame_size, [&](int x, int y) {
    const Vec2 at = source(x, y);
    if (at.x < 0 || at.y < 0 || at.x >= frame_size.width - 1 || at.y >= frame_size.height - 1)
      return;
    for (const auto part : {&Rgba::r, &Rgba::g, &Rgba::b}) {
      const int left = at.x, top = at.y;
      const auto along = [&](int row) {
        return std::lerp(in.at(left, row).*part, in.at(left + 1, row).*part, at.x - left);
      };
      ASSERT_NEAR(straight.as<Rgba>().at(x, y).*part,
                  std::lerp(along(top), along(top + 1), at.y - top), 1.5);
    }
  });
}

TEST(Undistort, StraightensTheDemoSeenThroughALens) {
  const demo::Truth& truth = demo_truth();
  const Camera pinhole = demo_scene().camera();
  Camera lens = pinhole;
  lens.distortion.k1 = -0.1F;
  const auto bent = [&](int x, int y) {
    const Vec2 at = pinhole.project(lens.unproject({x + 0.0F, y + 0.0F}, 1));
    return truth.depth[truth.at(clamped<int>(std::lround(at.x), 0, demo_size.width - 1),
                                clamped<int>(std::lround(at.y), 0, demo_size.height - 1))];
  };
  const Frame frame{
      .streams = {{as_image(paint<float>(Kind::depth, demo_size, bent), lens), "depth"}}};
  const OwnedPlane straight = Chain("{type = 'undistort'}").push(frame).plane("depth");
  for_pixels(demo_size, [&](int x, int y) {
    ASSERT_EQ(distance_to_truth(x, y, straight.as<float>().at(x, y), 1), 0);
  });
}

}  // namespace
}  // namespace depthscope::testing
