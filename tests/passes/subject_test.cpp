#include <algorithm>
#include <cmath>
#include <numbers>

#include "tests/passes/chain.h"
#include "tests/support/error_text.h"
#include "tests/support/scratch_folder.h"

namespace depthscope::testing {
namespace {

using demo::Label;
using Region = std::function<bool(int x, int y)>;

OwnedPlane mask_of(Size size, const Region& is_inside) {
  return paint<uint8_t>(Kind::mask, size, [&](int x, int y) { return is_inside(x, y) ? 255 : 0; });
}

Region inside(OwnedPlane mask) {
  return [mask = std::move(mask)](int x, int y) { return mask.as<uint8_t>().at(x, y) >= 128; };
}

Region labelled(Label label) {
  return [label](int x, int y) { return demo_truth().labels[demo_truth().at(x, y)] == label; };
}

// The mask holds nearly all of the demo's subject that the sensor read, and little else.
void expect_subject(Chain& chain) {
  const Region is_selected = inside(chain.plane("mask")), is_subject = labelled(Label::subject);
  const OwnedPlane depth = chain.plane("raw_depth");
  const auto is_read = [&](int x, int y) {
    return is_subject(x, y) && depth.as<float>().at(x, y) > 0;
  };
  EXPECT_GT(share(demo_size, is_read, is_selected), 0.93);
  EXPECT_GT(share(demo_size, is_selected, is_subject), 0.93);
}

TEST(BoxMask, MatchesAPlainReferenceOnTheRig) {
  Frame frame = awkward_frames(false).back();
  Camera& camera = frame.depth().camera;
  camera.to_rig = frame.find("color")->camera.to_rig;
  Chain chain(
      "{type = 'box_mask', center = [0.1, 0.2, 2], size = [1, 0.7, 2.5], rotation = [20, -35, "
      "10]}");
  const OwnedPlane depth = chain.push(frame).plane("depth");
  const auto turn_back = [](float& a, float& b, float degrees) {
    const float angle = std::atan2(b, a) - degrees * std::numbers::pi_v<float> / 180,
                length = std::hypot(a, b);
    a = length * std::cos(angle), b = length * std::sin(angle);
  };
  const auto outside_by = [&](int x, int y) {
    const float metres = depth.as<float>().at(x, y);
    Vec3 p =
        camera.to_rig.apply(camera.unproject({x + 0.0F, y + 0.0F}, metres)) - Vec3{0.1F, 0.2F, 2};
    turn_back(p.x, p.y, 10), turn_back(p.y, p.z, 20), turn_back(p.z, p.x, -35);
    return metres == 0
               ? 1
               : std::max({std::abs(p.x) - 0.5F, std::abs(p.y) - 0.35F, std::abs(p.z) - 1.25F});
  };
  const Region is_selected = inside(chain.plane("mask"));
  EXPECT_EQ(
      share(camera.size, [&](int x, int y) { return outside_by(x, y) < -1e-4F; }, is_selected), 1);
  EXPECT_EQ(
      share(camera.size, [&](int x, int y) { return outside_by(x, y) > 1e-4F; }, is_selected), 0);
}

TEST(BoxMask, FixedToTheWorldStaysPutAndSelectsNothingWithoutAPose) {
  // A wall 2 m ahead, on which a pixel is 1/4 m. The camera is 1/2 m to the right in its rig.
  Frame frame = depth_frame({8, 1}, [](int, int) { return 2; });
  frame.depth().camera.to_rig.translation = {0.5F, 0, 0};
  Chain chain(
      "{type = 'box_mask', center = [0.5, 0, 2], size = [0.5, 0.5, 0.5], out = 'rig'},"
      "{type = 'box_mask', center = [0.5, 0, 2], size = [0.5, 0.5, 0.5], out = 'world', "
      "fixed_to = 'world'}");
  const auto marks = [&](const char* name) {
    const Region is_selected = inside(chain.plane(name));
    std::string text;
    for (int x = 0; x < 8; ++x) text += is_selected(x, 0) ? '#' : '.';
    return text;
  };
  const auto seen_from = [&](const std::optional<Pose>& pose) {
    frame.pose = pose;
    chain.push(frame);
    EXPECT_EQ(marks("rig"), "...##...");
    return marks("world");
  };
  EXPECT_EQ(seen_from(Pose{}), "...##...");
  EXPECT_EQ(seen_from(Pose{.translation = {0.5F, 0, 0}}), ".##.....");
  EXPECT_EQ(seen_from(std::nullopt), "........");
  // Facing along the world's x.
  EXPECT_EQ(seen_from(Pose{{0, 0, 1}, {0, 1, 0}, {-1, 0, 0}, {-1.5F, 0, 3}}), ".....##.");
}

TEST(BoxMask, HoldsTheDemosSubject) {
  Vec3 low{9, 9, 9}, high{-9, -9, -9};
  const Camera& camera = demo_scene().camera();
  for_pixels(demo_size, [&](int x, int y) {
    if (!labelled(Label::subject)(x, y)) return;
    const Vec3 p = camera.to_rig.apply(
        camera.unproject({x + 0.0F, y + 0.0F}, demo_truth().depth[demo_truth().at(x, y)]));
    low = {lesser(low.x, p.x), lesser(low.y, p.y), lesser(low.z, p.z)};
    high = {greater(high.x, p.x), greater(high.y, p.y), greater(high.z, p.z)};
  });
  Preset preset = parse_preset("pass = [{type = 'box_mask'}]", "test");
  const Vec3 center = (low + high) * 0.5F, size = high - low;
  preset.passes[0].set("center", std::vector{center.x, center.y, center.z});
  preset.passes[0].set("size", std::vector{size.x, size.y, size.z});
  const Region is_selected =
      inside(Chain(preset).push(demo_scene().frame(demo_index)).plane("mask"));
  EXPECT_GT(share(demo_size, labelled(Label::subject), is_selected), 0.9);
  EXPECT_EQ(share(demo_size, labelled(Label::wall), is_selected), 0);
}

TEST(PlaneMask, MeasuresHeightFromTheDemosTrueFloor) {
  Chain chain("{type = 'plane_mask', min_height = 0.05, max_height = 1}");
  const OwnedPlane depth = chain.push(demo_scene().frame(demo_index)).plane("depth");
  const demo::Floor floor = demo::floor_plane();
  const auto outside_by = [&](int x, int y) {
    const float metres = depth.as<float>().at(x, y);
    const float height =
        dot(floor.up, demo_scene().camera().unproject({x + 0.0F, y + 0.0F}, metres)) +
        floor.camera_height_m;
    return metres == 0 ? 1 : greater(0.05F - height, height - 1);
  };
  const Region is_selected = inside(chain.plane("mask"));
  EXPECT_EQ(
      share(demo_size, [&](int x, int y) { return outside_by(x, y) < -0.01F; }, is_selected), 1);
  EXPECT_EQ(
      share(demo_size, [&](int x, int y) { return outside_by(x, y) > 0.01F; }, is_selected), 0);
}

TEST(PlaneMask, TellsALargeTableFromTheFloorBeneathIt) {
  constexpr Size size{128, 96};
  const auto is_table = [](int x, int /*y*/) { return x >= 32; };
  const Frame frame = depth_frame(size, [&](int x, int y) {
    return (is_table(x, y) ? 0.6F : 1.3F) / (0.6F + 0.8F * (y - 47.5F) / size.width);
  });
  Chain chain(
      "{type = 'plane_mask', min_height = -0.001, max_height = 0.001, surface = 'table'},"
      "{type = 'plane_mask', min_height = 0.699, max_height = 0.701, out = 'raised'}");
  EXPECT_EQ(first_difference(chain.push(frame).plane("mask"), mask_of(size, is_table)), "");
  EXPECT_EQ(first_difference(chain.plane("raised"), mask_of(size, is_table)), "");
}

TEST(PlaneMask, TakesNoWallForAFloor) {
  const auto is_read = [](int x, int /*y*/) { return x > 3; };
  const Frame wall = depth_frame({128, 96}, [&](int x, int y) { return is_read(x, y) ? 2 : 0; });
  EXPECT_EQ(first_difference(Chain("{type = 'plane_mask'}").push(wall).plane("mask"),
                             mask_of({128, 96}, is_read)),
            "");
  EXPECT_NE(error_text([&] {
              Chain("{type = 'plane_mask', up = [0, 0, 0]}").push(wall);
            }).find("up must be a direction"),
            std::string::npos);
}

using Piece = std::vector<std::pair<int, int>>;

std::vector<Piece> flood_pieces(const OwnedPlane& mask, const View<float>* depth) {
  const OwnedPlane unvisited(mask.view());
  const View<uint8_t> left = unvisited.as<uint8_t>();
  const auto joins = [](float a, float b) {
    return (a == 0 && b == 0) || (a > 0 && b > 0 && std::abs(a - b) <= 0.008F * lesser(a, b));
  };
  std::vector<Piece> pieces;
  for_pixels(mask.view().size, [&](int start_x, int start_y) {
    if (left.at(start_x, start_y) < 128) return;
    Piece piece{{start_x, start_y}};
    left.at(start_x, start_y) = 0;
    for (size_t i = 0; i < piece.size(); ++i) {
      const auto [x, y] = piece[i];
      for (const auto& [u, v] : {std::pair{x - 1, y}, {x + 1, y}, {x, y - 1}, {x, y + 1}}) {
        if (!left.contains(u, v) || left.at(u, v) < 128) continue;
        if (depth != nullptr && !joins(depth->at(x, y), depth->at(u, v))) continue;
        left.at(u, v) = 0;
        piece.emplace_back(u, v);
      }
    }
    pieces.push_back(piece);
  });
  return pieces;
}

TEST(Components, EqualsAFloodFill) {
  for (const Frame& frame : awkward_frames()) {
    for (const bool by_depth : {false, true}) {
      Chain chain(
          fmt::format("{{type = 'components', min_area = 3, out = 'largest'{0}}},"
                      "{{type = 'components', min_area = 3, out = 'all', keep = 'all'{0}}}",
                      by_depth ? ", depth = 'depth', threshold = 0.008" : ""));
      const OwnedPlane mask = chain.push(frame).plane("mask"), depth = chain.plane("depth");
      const View<float> depths = depth.as<float>();
      const OwnedPlane all(Kind::mask, mask.view().size), largest(Kind::mask, mask.view().size);
      const auto keep = [&](const Piece& piece, const OwnedPlane& into) {
        if (piece.size() < 3) return;
        for (const auto& [x, y] : piece) into.as<uint8_t>().at(x, y) = mask.as<uint8_t>().at(x, y);
      };
      Piece best;
      for (const Piece& piece : flood_pieces(mask, by_depth ? &depths : nullptr)) {
        keep(piece, all);
        if (piece.size() > best.size()) best = piece;
      }
      keep(best, largest);
      EXPECT_EQ(first_difference(chain.plane("all"), all), "");
      EXPECT_EQ(first_difference(chain.plane("largest"), largest), "");
    }
  }
}

TEST(Components, CentralPrefersTheMiddleAmongPiecesThatAreLargeEnough) {
  constexpr Size size{90, 10};
  const auto is_side = [](int x, int /*y*/) { return x < 29; };
  const auto is_middle = [](int x, int /*y*/) { return x >= 57 && x < 66; };
  Frame frame = depth_frame(size, [](int, int) { return 1; });
  frame.set("mask",
            as_image(mask_of(size, [&](int x, int y) { return is_side(x, y) || is_middle(x, y); }),
                     frame.depth().camera));
  Chain chain(
      "{type = 'components', keep = 'central', min_area = 90, out = 'a'},"
      "{type = 'components', keep = 'central', min_area = 91, out = 'b'}");
  EXPECT_EQ(first_difference(chain.push(frame).plane("a"), mask_of(size, is_middle)), "");
  EXPECT_EQ(first_difference(chain.plane("b"), mask_of(size, is_side)), "");
}

TEST(Components, PartsTheDemosSubjectFromWhatItOverlaps) {
  Frame frame = demo_scene().frame(demo_index);
  const auto is_candidate = [](int x, int y) {
    return labelled(Label::subject)(x, y) || (labelled(Label::wall)(x, y) && y / 4 == 20);
  };
  frame.set("mask", as_image(mask_of(demo_size, is_candidate), frame.depth().camera));
  expect_subject(Chain("{type = 'components', depth = 'depth'}").push(frame));
}

TEST(BackgroundMask, EqualsAPlainReference) {
  constexpr Size size{70, 35};
  Chain chain("{type = 'background_mask', frames = 6, threshold = 0.006}");
  std::vector<std::pair<float, int>> learned(size.area());
  for (const Frame& frame : random_frames({.size = size, .count = 9})) {
    const OwnedPlane depth = chain.push(frame).plane("depth");
    const OwnedPlane expected = mask_of(size, [&](int x, int y) {
      auto& [background, votes] = learned[y * size.width + x];
      const float metres = depth.as<float>().at(x, y);
      if (metres == 0) return false;
      if (frame.index < 6 && votes == 0) {
        background = metres, votes = 1;
      } else if (frame.index < 6) {
        const bool agrees = std::abs(metres - background) <= 0.006F * background * background;
        votes += agrees ? 1 : -1;
        if (agrees) background += (metres - background) / votes;
      }
      return background == 0 || background - metres > 0.006F * background * background;
    });
    EXPECT_EQ(first_difference(chain.plane("mask"), expected), "") << frame.index;
  }
}

TEST(BackgroundMask, LearnsTheDemosRoomPastAPasserBy) {
  Chain chain("{type = 'background_mask', frames = 12, keep_unknown = false}");
  for (int i = 0; i < 12; ++i) {
    Frame frame = demo_scene().frame(demo_index - 12 + i, i < 2);
    chain.push(frame);
  }
  expect_subject(chain.push(demo_scene().frame(demo_index)));
}

// A folder with one PGM of millimetres, and a description that says so.
std::string save_scene(const ScratchFolder& folder, const Frame& frame) {
  const OwnedPlane depth = Chain("").push(frame).plane("depth");
  const Size size = depth.view().size;
  std::string image = fmt::format("P5 {} {} 65535\n", size.width, size.height);
  for_pixels(size, [&](int x, int y) {
    const long millimetres = std::lround(1000 * depth.as<float>().at(x, y));
    image += {static_cast<char>(millimetres >> 8), static_cast<char>(millimetres)};
  });
  folder.write("depth/0.pgm", image);
  return folder.write("scene.toml", "[[camera]]\ndepth = 'depth/*.pgm'\ndepth_scale = 0.001\n");
}

TEST(BackgroundMask, UsesASavedSceneOfTheSameSize) {
  const ScratchFolder folder;
  const std::string pass =
      fmt::format("{{type = 'background_mask', keep_unknown = false, scene = '{}'}}",
                  save_scene(folder, demo_scene().frame(demo_index - 1, false)));
  const Frame frame = demo_scene().frame(demo_index);
  expect_subject(Chain(pass).push(frame));
  EXPECT_NE(error_text([&] {
              Chain("{type = 'decimate'}, " + pass).push(frame);
            }).find("the saved scene is 320x240 and the depth here is 160x120"),
            std::string::npos);
}

TEST(Cutout, HoldsTheDemosSubjectWithoutTheFloorFromEitherCamera) {
  for (const Size color_size : {demo_size, Size{640, 480}}) {
    Frame frame = demo_scene().frame(demo_index);
    frame.set("color", as_image(OwnedPlane(Kind::color, color_size),
                                frame.depth().camera.resized(color_size)));
    const Region matte = inside(Chain(load_preset("cutout")).push(frame).plane("matte"));
    const int zoom = color_size.width / demo_size.width;
    const auto is_kept = [&](int x, int y) { return matte(x * zoom, y * zoom); };
    EXPECT_GT(share(demo_size, labelled(Label::subject), is_kept), 0.9);
    EXPECT_GT(share(demo_size, is_kept, labelled(Label::subject)), 0.9);
    EXPECT_LT(share(demo_size, labelled(Label::floor), is_kept), 0.01);
  }
}

}  // namespace
}  // namespace depthscope::testing
