#include <cmath>
#include <numbers>
#include <random>

#include "tests/passes/chain.h"

namespace depthscope::testing {
namespace {

using Reference = std::function<float(const View<float>& in, int x, int y)>;

// Also on depth with many more holes than the frames have, and with none.
void expect_exactly(const std::string& settings, const Reference& reference) {
  std::vector<Frame> frames = awkward_frames();
  std::mt19937 random(1);
  frames.push_back(depth_frame({530, 12}, [&](int, int) { return 1 + random() % 1000 / 999.0F; }));
  frames.back().depth().camera.fx *= 0.9F;  // as the others' is
  for (const Frame& frame : frames) {
    for (const std::string in : {"depth", "sparse"}) {
      Chain chain(
          fmt::format("{{type = 'flying_pixels', max_slant = 5, out = 'sparse'}},"
                      "{{{}, in = '{}', out = 'result'}}",
                      settings, in));
      const OwnedPlane depth = chain.push(frame).plane(in);
      const auto pixel = [&](int x, int y) { return reference(depth.as<float>(), x, y); };
      EXPECT_EQ(first_difference(chain.plane("result"),
                                 paint<float>(Kind::depth, depth.view().size, pixel)),
                "")
          << settings << " on " << in;
    }
  }
}

// The demo's depth before and after a pass.
struct Cleaned {
  explicit Cleaned(const std::string& passes) {
    Chain chain(passes);
    input = chain.push(demo_scene().frame(demo_index)).plane("raw_depth");
    output = chain.plane("depth");
  }

  [[nodiscard]] float before(int x, int y) const { return input.as<float>().at(x, y); }
  [[nodiscard]] float after(int x, int y) const { return output.as<float>().at(x, y); }

  // The mean error on the walls, as a share of the sensor's.
  [[nodiscard]] double noise_left() const {
    double was = 0, is = 0;
    for_pixels(demo_size, [&](int x, int y) {
      const bool is_wall = demo_truth().labels[demo_truth().at(x, y)] == demo::Label::wall;
      if (!is_wall || before(x, y) == 0 || is_flying(x, y)) return;
      was += distance_to_truth(x, y, before(x, y), 0);
      is += distance_to_truth(x, y, after(x, y), 0);
    });
    return is / was;
  }

  // Readings on no true surface within `reach`, but for copies of the sensor's own flying pixels.
  [[nodiscard]] int invented(int reach) const {
    int count = 0;
    for_pixels(demo_size, [&](int x, int y) {
      const float metres = after(x, y), allowed = 0.02F + 5 * demo::noise_at_1_m * metres * metres;
      if (metres == 0 || distance_to_truth(x, y, metres, 0) < allowed) return;
      bool is_real = distance_to_truth(x, y, metres, reach) < allowed;
      for_pixels({2 * reach + 1, 2 * reach + 1}, [&](int i, int j) {
        const float other = reading(input.as<float>(), x + i - reach, y + j - reach);
        is_real |= std::abs(other - metres) < allowed && is_flying(x + i - reach, y + j - reach);
      });
      count += is_real ? 0 : 1;
    });
    return count;
  }

  static bool is_flying(int x, int y) { return demo_truth().flying[demo_truth().at(x, y)] != 0; }

  OwnedPlane input, output;
};

TEST(Median, EqualsAPlainReference) {
  for (const int radius : {1, 2}) {
    expect_exactly(fmt::format("type = 'median', radius = {}", radius),
                   [&](const View<float>& in, int x, int y) {
                     std::vector<float> window;
                     for_pixels({2 * radius + 1, 2 * radius + 1}, [&](int i, int j) {
                       window.push_back(reading(in, x + i - radius, y + j - radius));
                     });
                     return in.at(x, y) > 0 ? lower_median_of(window) : 0;
                   });
  }
}

TEST(Median, InventsNoSurfaceInTheDemo) {
  EXPECT_EQ(Cleaned("{type = 'median', radius = 2}").invented(2), 0);
}

TEST(Median, RemovesSpeckleAndKeepsAStepWhereItIs) {
  const auto step = [](int x, int /*y*/) { return x < 20 ? 1.0F : 2.0F; };
  const auto speckled = [&](int x, int y) { return x % 7 == 3 && y % 5 == 2 ? 5 : step(x, y); };
  EXPECT_EQ(first_difference(
                Chain("{type = 'median'}").push(depth_frame({40, 20}, speckled)).plane("depth"),
                paint<float>(Kind::depth, {40, 20}, step)),
            "");
}

OwnedPlane bilateral_sweep(const OwnedPlane& plane, const View<Rgba>* guide, int dx, int dy) {
  const View<float> in = plane.as<float>();
  return paint<float>(Kind::depth, plane.view().size, [&](int x, int y) -> float {
    const double depth = in.at(x, y), limit = 0.05 * depth;
    double sum = 0, total = 0;
    for (int k = -3; k <= 3 && depth > 0; ++k) {
      const double other = reading(in, x + k * dx, y + k * dy);
      if (other == 0) continue;
      double weight = std::exp(-k * k / (2 * 1.5 * 1.5)) *
                      greater(limit * limit - (other - depth) * (other - depth), 0.0);
      if (guide != nullptr) {
        const Rgba a = guide->at(x, y), b = guide->at(x + k * dx, y + k * dy);
        weight *= greater(90 - std::abs(a.r - b.r) - std::abs(a.g - b.g) - std::abs(a.b - b.b), 0);
      }
      sum += weight * other, total += weight;
    }
    return depth > 0 ? sum / total : 0;
  });
}

TEST(Bilateral, MatchesAPlainReference) {
  for (const Frame& frame : awkward_frames()) {
    Chain chain(
        "{type = 'bilateral', sigma = 1.5, threshold = 0.05, out = 'plain'},"
        "{type = 'bilateral', sigma = 1.5, threshold = 0.05, out = 'guided', guide = 'color'}");
    const OwnedPlane depth = chain.push(frame).plane("depth"), color = chain.plane("color");
    const View<Rgba> colors = color.as<Rgba>();
    for (const View<Rgba>* guide : {&colors, static_cast<const View<Rgba>*>(nullptr)}) {
      const OwnedPlane expected = bilateral_sweep(bilateral_sweep(depth, guide, 1, 0), guide, 0, 1);
      const OwnedPlane result = chain.plane(guide != nullptr ? "guided" : "plain");
      for_pixels(depth.view().size, [&](int x, int y) {
        ASSERT_NEAR(result.as<float>().at(x, y), expected.as<float>().at(x, y),
                    1e-5 * depth.as<float>().at(x, y));
      });
    }
  }
}

TEST(Bilateral, CalmsTheDemoAndInventsNoSurface) {
  const Cleaned cleaned("{type = 'bilateral'}");
  EXPECT_LT(cleaned.noise_left(), 0.8);
  EXPECT_EQ(cleaned.invented(2), 0);
}

TEST(FillHoles, EqualsAPlainReference) {
  for (const int most : {1, 3, 20}) {
    expect_exactly(fmt::format("type = 'fill_holes', max_size = {}", most),
                   [&](const View<float>& in, int x, int y) {
                     for (const auto& [dx, dy] : {std::pair{1, 0}, {0, 1}}) {
                       int back = 0, on = 0;
                       while (back <= most && reading(in, x - back * dx, y - back * dy) == 0)
                         ++back;
                       while (on <= most && reading(in, x + on * dx, y + on * dy) == 0) ++on;
                       if (back + on - 1 <= most)
                         return greater(in.at(x - back * dx, y - back * dy),
                                        in.at(x + on * dx, y + on * dy));
                     }
                     return 0.0F;
                   });
  }
}

TEST(FillHoles, FillsTheDemosShadowsWithTheBackground) {
  const Cleaned cleaned("{type = 'fill_holes'}");
  const auto was_hole = [&](int x, int y) { return cleaned.before(x, y) == 0; };
  const auto is_filled = [&](int x, int y) { return was_hole(x, y) && cleaned.after(x, y) > 0; };
  const auto is_true = [&](int x, int y) {
    return distance_to_truth(x, y, cleaned.after(x, y), 0) < 0.1F;
  };
  EXPECT_GT(share(demo_size, was_hole, is_filled), 0.9);
  EXPECT_GT(share(demo_size, is_filled, is_true), 0.85);
  EXPECT_EQ(cleaned.invented(16), 0);
}

TEST(FlyingPixels, EqualsAPlainReference) {
  expect_exactly("type = 'flying_pixels', radius = 3, max_slant = 45",
                 [](const View<float>& in, int x, int y) {
                   const float focal = 0.9F * greater(in.width, in.height);
                   const float depth = in.at(x, y), limit = 1 / focal * depth;
                   for (int k = 1; k <= 3; ++k) {
                     for (const auto& [dx, dy] : {std::pair{k, 0}, {-k, 0}, {0, k}, {0, -k}}) {
                       const float a = reading(in, x + dx, y + dy), b = reading(in, x - dx, y - dy);
                       if ((a > 0 || b > 0) && (a == 0 || a < depth - k * limit) &&
                           (b == 0 || b > depth + k * limit))
                         return 0.0F;
                     }
                   }
                   return depth;
                 });
}

TEST(FlyingPixels, RemovesTheDemosAndLittleElse) {
  const Cleaned cleaned("{type = 'flying_pixels'}");
  const auto is_sound = [&](int x, int y) {
    return cleaned.before(x, y) > 0 && !Cleaned::is_flying(x, y);
  };
  const auto is_gone = [&](int x, int y) { return cleaned.after(x, y) == 0; };
  // At this size, one that is closer to a surface looks like a slope of under 84 degrees.
  const auto hangs_clear = [&](int x, int y) {
    const float metres = cleaned.before(x, y);
    return Cleaned::is_flying(x, y) && distance_to_truth(x, y, metres, 1) > 0.04F * metres;
  };
  EXPECT_GT(share(demo_size, hangs_clear, is_gone), 0.9);
  EXPECT_LT(share(demo_size, is_sound, is_gone), 0.01);
}

TEST(FlyingPixels, KeepsAWire) {
  Chain chain("{type = 'flying_pixels'}");
  chain.push(depth_frame({40, 20}, [](int x, int /*y*/) { return x == 20 ? 1.0F : 2.0F; }));
  EXPECT_EQ(first_difference(chain.plane("depth"), chain.plane("raw_depth")), "");
}

float degrees_off(Rgba color, Vec3 normal) {
  const Vec3 shown{color.r - 127.5F, 127.5F - color.g, 127.5F - color.b};
  const float cosine = dot(shown, normal) / std::sqrt(dot(shown, shown) * dot(normal, normal));
  return std::acos(lesser(cosine, 1.0F)) * 180 / std::numbers::pi_v<float>;
}

TEST(Normals, AreThoseOfTwoPlanesThroughALensRightUpToTheirEdges) {
  const Camera lens = awkward_frames(false).back().depth().camera;
  const auto is_hole = [](int x, int y) { return x > 20 && x < 30 && y > 20 && y < 30; };
  const auto facing = [](int x) {
    return x < 70 ? Vec3{0.5F, -0.2F, -1} : Vec3{-0.05F, 0.1F, -0.2F};
  };
  const auto depth = [&](int x, int y) {
    return is_hole(x, y) ? 0 : -1 / dot(facing(x), lens.unproject({x + 0.0F, y + 0.0F}, 1));
  };
  const Frame frame{
      .streams = {{as_image(paint<float>(Kind::depth, lens.size, depth), lens), "depth"}}};
  const OwnedPlane normals = Chain("{type = 'normals'}").push(frame).plane("normals");
  for_pixels(lens.size, [&](int x, int y) {
    const Rgba color = normals.as<Rgba>().at(x, y);
    if (is_hole(x, y)) {
      ASSERT_EQ(color, (Rgba{0, 0, 0, 255}));
    } else {
      ASSERT_LT(degrees_off(color, facing(x)), 0.5F) << x << ", " << y;
    }
  });
}

TEST(Normals, FollowTheDemosTruth) {
  Chain chain("{type = 'bilateral'}, {type = 'normals'}");
  const OwnedPlane normals = chain.push(demo_scene().frame(demo_index)).plane("normals"),
                   depth = chain.plane("depth");
  const auto is_true = [&](int x, int y) {
    return degrees_off(normals.as<Rgba>().at(x, y), demo_truth().normals[demo_truth().at(x, y)]) <
           20;
  };
  EXPECT_GT(
      share(demo_size, [&](int x, int y) { return depth.as<float>().at(x, y) > 0; }, is_true), 0.8);
}

TEST(Clean, HalvesTheDemosWrongPixelsWithoutNeedingColour) {
  Chain chain(load_preset("clean"));
  Frame frame = demo_scene().frame(demo_index);
  frame.remove("color");
  chain.push(frame);
  const auto wrong = [&](const char* name) {
    const OwnedPlane depth = chain.plane(name);
    return share(
        demo_size, [](int, int) { return true; },
        [&](int x, int y) {
          return distance_to_truth(x, y, depth.as<float>().at(x, y), 1) > 0.05F;
        });
  };
  EXPECT_LT(wrong("depth"), 0.5 * wrong("raw_depth"));
}

}  // namespace
}  // namespace depthscope::testing
