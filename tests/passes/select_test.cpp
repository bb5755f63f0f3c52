#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "core/click.h"
#include "core/selection/grid_cut.h"
#include "cpu/backend.h"
#include "tests/passes/chain.h"
#include "tests/support/error_text.h"

namespace depthscope::testing {
namespace {

TEST(GridCut, FindsTheCheapestOfAllCuts) {
  std::mt19937 random(1);
  for (const Size size : {Size{1, 1}, Size{1, 9}, Size{9, 1}, Size{4, 3}, Size{2, 5}}) {
    const int count = size.width * size.height;
    selection::GridCut cut(size);
    for (int trial = 0; trial < 40; ++trial) {
      std::vector<std::array<int, 3>> costs(count);
      for (int cell = 0; auto& [lean, right, down] : costs) {
        lean = random() % 3 == 0 ? 0 : static_cast<int>(random() % 21) - 10;
        right = random() % 8, down = random() % 8;
        cut.set(cell++, lean, right, down);
      }
      const auto cost_of = [&](int kept) {
        int total = 0;
        for (int cell = 0; cell < count; ++cell) {
          const auto differs = [&](int other) { return (kept >> cell ^ kept >> other) & 1; };
          total -= (kept >> cell & 1) * costs[cell][0];
          if ((cell + 1) % size.width != 0) total += differs(cell + 1) * costs[cell][1];
          if (cell + size.width < count) total += differs(cell + size.width) * costs[cell][2];
        }
        return total;
      };
      cut.solve();
      int found = 0, least = 0;
      for (int cell = 0; cell < count; ++cell) found |= (cut.is_kept(cell) ? 1 : 0) << cell;
      for (int kept = 0; kept < 1 << count; ++kept) least = std::min(least, cost_of(kept));
      ASSERT_EQ(cost_of(found), least) << size.width << "x" << size.height << ", trial " << trial;
    }
  }
}

constexpr Size yard_size{160, 120};

// An upright board that bulges towards the camera.
struct Figure {
  int left, top, width, height;
  float depth;
  Rgba color;

  [[nodiscard]] bool covers(int x, int y) const {
    return x >= left && x < left + width && y >= top && y < top + height;
  }
};

// Figures before a wall and over a floor, the first in front. `scale` enlarges the whole scene.
Frame yard(const std::vector<Figure>& figures, int64_t index = 0, float scale = 1) {
  const auto figure_at = [&](int x, int y) {
    return std::ranges::find_if(figures, [&](const Figure& one) { return one.covers(x, y); });
  };
  const auto floor_at = [](int y) { return y > 60 ? 140.0F / (y - 60) : 100.0F; };
  Frame frame = depth_frame(yard_size, [&](int x, int y) {
    const auto one = figure_at(x, y);
    if (one == figures.end()) return scale * std::min(5.0F, floor_at(y));
    const float across = 2.0F * (x - one->left) / one->width - 1;
    return scale * (one->depth + 0.08F * across * across);
  });
  frame.index = index;
  frame.depth().stamp_ns = index;
  frame.depth().camera = {yard_size, 140, 140, 79.5F, 60};
  const auto color = [&](int x, int y) {
    if (const auto one = figure_at(x, y); one != figures.end()) return one->color;
    return floor_at(y) < 5 ? Rgba{120, 90, 60, 255} : Rgba{200, 200, 190, 255};
  };
  frame.set("color", as_image(paint<Rgba>(Kind::color, yard_size, color), frame.depth().camera));
  return frame;
}

constexpr Rgba red_coat{170, 40, 40, 255}, blue_coat{40, 50, 160, 255},
    green_cloth{50, 120, 60, 255};

// That the mask is these figures, and nothing else.
void expect_figures(Chain& chain, const std::vector<Figure>& figures) {
  const OwnedPlane mask = chain.plane("mask");
  const auto is_kept = [&](int x, int y) { return mask.as<uint8_t>().at(x, y) == 255; };
  for (const Figure& one : figures)
    EXPECT_GT(share(yard_size, [&](int x, int y) { return one.covers(x, y); }, is_kept), 0.98);
  const auto is_figure = [&](int x, int y) {
    return std::ranges::any_of(figures, [&](const Figure& one) { return one.covers(x, y); });
  };
  EXPECT_GT(share(yard_size, is_kept, is_figure), 0.98);
}

// As the window would note it.
std::string click_on(const Frame& frame, const Figure& figure) {
  const Vec2 middle{figure.left + figure.width / 2.0F, figure.top + figure.height / 2.0F};
  const Click click{frame.depth().camera.unproject(middle, figure.depth), figure.color,
                    static_cast<int>(frame.index)};
  return parameter::clicks("", "").to_toml(numbers_of({&click, 1}));
}

TEST(Select, FindsTheSubjectAtAnyDistanceAndLeavesClutter) {
  const Figure subject{65, 20, 30, 95, 2.5F, red_coat}, clutter{5, 85, 12, 15, 3.4F, blue_coat};
  for (const float scale : {0.4F, 1.0F, 2.5F})
    expect_figures(Chain("{type = 'select'}").push(yard({subject, clutter}, 0, scale)), {subject});
}

TEST(Select, KeepsTwoSubjectsWholeUntilOneIsClicked) {
  const Figure standing{45, 15, 26, 100, 2.5F, red_coat}, seated{90, 45, 34, 65, 2.8F, blue_coat};
  const Frame frame = yard({standing, seated});
  expect_figures(Chain("{type = 'select'}").push(frame), {standing, seated});
  expect_figures(Chain("{type = 'select', keep = [100, 70]}").push(frame), {seated});
  expect_figures(Chain("{type = 'select', drop = [100, 70]}").push(frame), {standing});
}

TEST(Select, AClickPartsASubjectFromItsSeat) {
  const Figure sitter{65, 25, 30, 70, 2.5F, red_coat}, seat{45, 70, 70, 40, 2.58F, green_cloth};
  const Frame frame = yard({sitter, seat});
  expect_figures(Chain("{type = 'select', keep = [80, 40]}").push(frame), {sitter, seat});
  for (const char* keep : {"[80, 40]", "[]"})
    expect_figures(
        Chain(fmt::format("{{type = 'select', keep = {}, drop = [50, 100]}}", keep)).push(frame),
        {sitter});
}

TEST(Select, ABodyAndAFistThatComesAwayFromItStayTogether) {
  const Figure body{65, 20, 30, 95, 2.5F, red_coat};
  for (const char* click : {"[]", "[80, 90]", "[62, 45]"}) {
    Chain chain(fmt::format("{{type = 'select', keep = {}}}", click));
    for (int index = 0; index < 6; ++index) {
      const Figure fist{57, 40, 12, 12, 2.5F - 0.08F * index, blue_coat};
      expect_figures(chain.push(yard({fist, body}, index)), {fist, body});
    }
  }
}

TEST(Select, ADropLeavesOutAllOfOneHintedFigure) {
  const Figure left{35, 15, 26, 100, 2.5F, red_coat}, right{95, 15, 26, 100, 2.5F, blue_coat};
  const Figure hat{35, 15, 26, 20, 2.5F, green_cloth};
  Frame frame = yard({hat, left, right});
  const auto hinted = [&](int x, int y) {
    return left.covers(x, y) || right.covers(x, y) ? 255 : 0;
  };
  frame.set("mask", as_image(paint<uint8_t>(Kind::mask, yard_size, hinted), frame.depth().camera));
  expect_figures(Chain("{type = 'select', hint = 'mask', drop = [45, 90]}").push(frame), {right});
}

TEST(Select, AClickOnTheFloorKeepsItWithoutWhatStandsThere) {
  const Figure subject{65, 20, 30, 95, 2.5F, red_coat};
  const OwnedPlane mask =
      Chain("{type = 'select', keep = [20, 110]}").push(yard({subject})).plane("mask");
  const auto is_kept = [&](int x, int y) { return mask.as<uint8_t>().at(x, y) == 255; };
  EXPECT_GT(share(
                yard_size, [&](int x, int y) { return y > 92 && !subject.covers(x, y); }, is_kept),
            0.95);
  EXPECT_LT(share(
                yard_size, [&](int x, int y) { return y < 85 || subject.covers(x, y); }, is_kept),
            0.02);
}

TEST(Select, AHintIsMendedByDepthAndColour) {
  const Figure sitter{65, 25, 30, 70, 2.5F, red_coat}, seat{30, 70, 100, 40, 2.58F, green_cloth};
  const Figure hand{95, 40, 14, 5, 2.56F, red_coat}, guess{60, 22, 40, 80};
  Frame frame = yard({sitter, hand, seat});
  const auto hinted = [&](int x, int y) {
    return sitter.covers(x, y) ? 255 : guess.covers(x, y) ? 160 : 0;
  };
  frame.set("mask", as_image(paint<uint8_t>(Kind::mask, yard_size, hinted), frame.depth().camera));
  expect_figures(Chain("{type = 'select', hint = 'mask'}").push(frame), {sitter, hand});
}

TEST(Select, AClickInAnyFrameFollowsItsThingBehindAnother) {
  const Figure post{66, 15, 30, 100, 2.0F, blue_coat};
  const auto walker = [](int index) { return Figure{10 + 4 * index, 30, 20, 75, 3, red_coat}; };
  const auto frame_at = [&](int index) { return yard({post, walker(index)}, index); };
  for (const int clicked : {0, 7, 28}) {
    Chain chain(fmt::format("{{type = 'select', keep = {}}}",
                            click_on(frame_at(clicked), walker(clicked))));
    for (int index = 0; index < 30; ++index) {
      SCOPED_TRACE(fmt::format("frame {}, clicked in {}", index, clicked));
      chain.push(frame_at(index));
      if (index < 9 || index > 22) expect_figures(chain, {walker(index)});
      EXPECT_EQ(chain.plane("mask").as<uint8_t>().at(80, 60), 0);
    }
  }
}

TEST(Select, AClickTellsTwinsApartAndNeedsNoColour) {
  const Figure twin{115, 30, 20, 75, 3, red_coat};
  const auto walker = [](int index) { return Figure{10 + 4 * index, 30, 20, 75, 3, red_coat}; };
  for (const bool has_color : {true, false}) {
    Chain chain("{type = 'select', keep = [20, 60]}");
    for (int index = 0; index < 19; ++index) {
      Frame frame = yard({twin, walker(index)}, index);
      if (!has_color) frame.remove("color");
      expect_figures(chain.push(frame), {walker(index)});
    }
  }
}

TEST(Select, AClickHoldsInAnotherCameraOfTheRig) {
  const Frame clicked = demo::Scene::in_rig(0, demo_size).frame(0);
  const demo::Scene other = demo::Scene::in_rig(2, demo_size);
  const demo::Truth first = demo::Scene::in_rig(0, demo_size).truth(0), truth = other.truth(0);
  std::vector<Vec2> on_figure;
  for_pixels(demo_size, [&](int x, int y) {
    if (first.labels[first.at(x, y)] == demo::Label::subject)
      on_figure.push_back({1.0F * x, 1.0F * y});
  });
  const Vec2 pixel = on_figure[on_figure.size() / 2 + 10];
  const int x = static_cast<int>(pixel.x), y = static_cast<int>(pixel.y);
  const Click click{clicked.depth().camera.unproject(pixel, first.depth[first.at(x, y)]),
                    Chain("{type = 'median'}").push(clicked).plane("color").as<Rgba>().at(x, y)};
  Chain chain("{type = 'fill_holes'}, {type = 'select', keep = " +
              parameter::clicks("", "").to_toml(numbers_of({&click, 1})) + "}");
  const OwnedPlane mask = chain.push(other.frame(0)).plane("mask");
  const auto is_kept = [&](int u, int v) { return mask.as<uint8_t>().at(u, v) == 255; };
  const auto is_figure = [&](int u, int v) {
    return truth.labels[truth.at(u, v)] == demo::Label::subject;
  };
  EXPECT_GT(share(demo_size, is_figure, is_kept), 0.93);
  EXPECT_GT(share(demo_size, is_kept, is_figure), 0.93);
}

TEST(Select, GoesOnFromSavedHistoryAsIfItHadPlayed) {
  const Preset preset = parse_preset("pass = [{type = 'select', keep = [20, 60]}]", "test");
  const auto frame_at = [](int index) {
    return yard({{10 + 6 * index, 30, 20, 75, 3, red_coat}, {120, 30, 20, 75, 3, red_coat}}, index);
  };
  Engine played(cpu::make_backend), resumed(cpu::make_backend);
  for (Engine* engine : {&played, &resumed}) engine->configure(preset, {{"mask"}});
  for (int index = 0; index < 10; ++index) played.push(frame_at(index));
  resumed.chain().restore(played.chain().save());
  for (Engine* engine : {&played, &resumed}) engine->push(frame_at(10));
  EXPECT_EQ(OwnedPlane(resumed.read("mask")).as<uint8_t>().at(80, 60), 255);
  EXPECT_EQ(first_difference(OwnedPlane(resumed.read("mask")), OwnedPlane(played.read("mask"))),
            "");
}

TEST(Select, ClicksReadBackAndBadOnesAreRefused) {
  const auto with = [](const std::string& clicks) {
    return parse_preset("pass = [{type = 'select', keep = " + clicks + "}]", "p.toml");
  };
  const std::string all = "[[3, 4], [5, 6, 70], [-0.25, 0.5, 1.125, 1, 2, 255, 9]]";
  EXPECT_THAT(to_toml(with(all)), ::testing::HasSubstr("keep = " + all));
  for (const char* bad : {"[[1]]", "[[0.5, 0.2, 1.5]]", "[[-1, 2]]", "[[0, 0, 1, 0, 0, 256, 0]]",
                          "[[1, 2], 3]", "[[nan, 0, 1, 0, 0, 0, 0]]", "'here'"})
    EXPECT_THAT(error_text([&] { with(bad); }),
                ::testing::HasSubstr("keep must be a list of up to 64"))
        << bad;
  EXPECT_THAT(error_text([&] { Chain(with("[160, 5]")).push(yard({})); }),
              ::testing::HasSubstr("[160, 5], and the picture is 160x120"));
}

TEST(Cutout, HoldsTheDemosSubjectToThePixel) {
  const demo::Scene scene;
  Chain chain(load_preset("cutout"));
  for (int index = 130; index < 134; ++index) chain.push(scene.frame(index));
  const OwnedPlane matte = chain.plane("matte"), depth = chain.plane("depth");
  const demo::Truth truth = scene.truth(133);
  const auto is_kept = [&](int x, int y) { return matte.as<uint8_t>().at(x, y) >= 128; };
  const auto is_figure = [&](int x, int y) {
    return truth.labels[truth.at(x, y)] == demo::Label::subject;
  };
  EXPECT_GT(share(
                truth.size, [&](int x, int y) { return is_kept(x, y) || is_figure(x, y); },
                [&](int x, int y) { return is_kept(x, y) && is_figure(x, y); }),
            0.985);
  // Nothing trails off towards the wall.
  float farthest = 0, truly = 0;
  for_pixels(truth.size, [&](int x, int y) {
    farthest = std::max(farthest, depth.as<float>().at(x, y));
    if (is_figure(x, y)) truly = std::max(truly, truth.depth[truth.at(x, y)]);
  });
  EXPECT_NEAR(farthest, truly, 0.2);
}

}  // namespace
}  // namespace depthscope::testing
