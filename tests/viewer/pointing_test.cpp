#include <gtest/gtest.h>

#include <algorithm>

#include "app/viewer/state/chain_edits.h"
#include "app/viewer/state/clicks.h"
#include "app/viewer/state/document.h"
#include "app/viewer/state/shapes.h"
#include "core/error.h"
#include "core/length.h"
#include "core/passes/box_mask.h"
#include "core/wiring.h"

namespace depthscope::viewer {
namespace {

// Above the origin and to its left, looking down at (0, 0, 2).
const Camera slanted_eye{
    {800, 600}, 700, 700, 399.5F, 299.5F, {}, box_pose({-1.2F, -1.2F, -1}, {-22, 22, 0})};
const Camera small_camera{{160, 120}, 120, 120, 79.5F, 59.5F};

PassEntry entry_of(const std::string& type, const std::string& settings = "") {
  return parse_preset("[[pass]]\ntype = '" + type + "'\n" + settings, "test").passes[0];
}

void expect_close(Vec3 found, Vec3 wanted, float within) {
  EXPECT_LE(length(found - wanted), within) << found.x << ' ' << found.y << ' ' << found.z;
}

Handle handle_named(const Shape& shape, const std::string& name) {
  return shape.handles.at(std::ranges::find(shape.handles, name, &Handle::name) -
                          shape.handles.begin());
}

// Drags it from where it is shown to where `target` is.
PassEntry dragged(PassEntry entry, const Handle& handle, const Camera& eye, Vec3 target) {
  const float offset = handle.shown_at(eye, 10).value();
  const Vec2 from = seen_at(eye, handle.at + handle.axis * offset).value();
  handle.change(entry, handle.pull(eye, offset, from, seen_at(eye, target).value()));
  return entry;
}

MaskBox dragged_box(const PassEntry& entry, const std::string& name, const Camera& eye,
                    Vec3 target) {
  const Handle handle = handle_named(box_shape(MaskBox::of(entry), eye, 40, ""), name);
  return MaskBox::of(dragged(entry, handle, eye, target));
}

OwnedPlane painted_depth(const std::function<float(Vec2 ray)>& depth_along) {
  OwnedPlane plane(Kind::depth, small_camera.size);
  for (int y = 0; y < small_camera.size.height; ++y)
    for (int x = 0; x < small_camera.size.width; ++x)
      plane.view().as<float>().at(x, y) =
          depth_along(small_camera.ray({static_cast<float>(x), static_cast<float>(y)}));
  return plane;
}

std::vector<Click> clicks_of(const PassEntry& entry, const char* key) {
  return clicks_in(std::get<std::vector<float>>(entry.value(key)));
}

const PassEntry& leaning_box() {
  static const PassEntry entry =
      entry_of("box_mask", "center = [0, 0, 2]\nsize = [1, 0.8, 0.6]\nrotation = [10, 30, 5]");
  return entry;
}

TEST(BoxHandles, AFaceFollowsTheMouseAndTheOppositeOneStays) {
  const Pose pose = MaskBox::of(leaning_box()).pose();
  const MaskBox wider = dragged_box(leaning_box(), "right", slanted_eye, pose.apply({0.75F, 0, 0}));
  EXPECT_EQ(wider.size, (Vec3{1.25F, 0.8F, 0.6F}));
  expect_close(wider.pose().apply({-0.625F, 0, 0}), pose.apply({-0.5F, 0, 0}), 0.001F);
  EXPECT_EQ(dragged_box(leaning_box(), "front", slanted_eye, pose.apply({0, 0, 0.2F})).size.z,
            0.1F);
  EXPECT_EQ(dragged_box(leaning_box(), "top", slanted_eye, pose.apply({0, 0.9F, 0})).size.y, 0);
}

TEST(BoxHandles, ItMovesAlongItsOwnAxesAndOverItsFloor) {
  const MaskBox box = MaskBox::of(leaning_box());
  const Vec3 target = box.pose().apply({0.3F, 0, -0.2F});
  expect_close(dragged_box(leaning_box(), "move", slanted_eye, target).center, target, 0.001F);
  const Handle up = handle_named(box_shape(box, slanted_eye, 40, ""), "move y");
  const MaskBox raised = dragged_box(leaning_box(), "move y", slanted_eye, up.at + up.axis * 0.25F);
  expect_close(raised.center, box.pose().apply({0, -0.25F, 0}), 0.001F);
  EXPECT_EQ(raised.size, box.size);
}

TEST(BoxHandles, ACornerTurnsItTheWayThatTheMouseGoes) {
  const MaskBox box = MaskBox::of(leaning_box());
  const Vec3 corner{0.5F, -0.4F, -0.3F};
  const Vec3 target = box_pose(box.center, {10, 50, 5}).apply(corner);
  Camera above = slanted_eye;
  above.to_rig = box_pose({0, -3, 2}, {-90, 0, 0});
  EXPECT_EQ(dragged_box(leaning_box(), "turn 1", above, target).degrees, (Vec3{10, 50, 5}));
  Camera level = slanted_eye;
  level.to_rig = box_pose({-1, -0.4F, -1}, {});
  EXPECT_FALSE(handle_named(box_shape(box, level, 40, ""), "turn 1").is_spare);
  EXPECT_NEAR(dragged_box(leaning_box(), "turn 1", level, target).degrees.y, 50, 5);
}

TEST(BoxHandles, AFaceOutOfViewIsOfferedAtTheEdgeAndComesToTheMouse) {
  const PassEntry stage = entry_of("box_mask", "center = [0, 0, 2]\nsize = [100, 100, 100]");
  const Handle left = handle_named(box_shape(MaskBox::of(stage), slanted_eye, 40, ""), "left");
  EXPECT_FALSE(left.is_spare);
  EXPECT_NEAR(seen_at(slanted_eye, left.at + left.axis * left.shown_at(slanted_eye, 10).value())->x,
              10, 0.1);
  const MaskBox cut = dragged_box(stage, "left", slanted_eye, {-0.5F, 0, 2});
  EXPECT_NEAR(cut.center.x - cut.size.x / 2, -0.5, 0.006);
  EXPECT_NEAR(cut.center.x + cut.size.x / 2, 50, 0.001);
}

TEST(PlaneHandles, NearAndFarFollowTheMouseAndDoNotCross) {
  const PassEntry range = entry_of("range_mask", "near = 1\nfar = 2");
  const Handle far = handle_named(range_shape(range, small_camera, ""), "far");
  EXPECT_EQ(dragged(range, far, slanted_eye, far.axis * 3.21F).value("far"), Value(3.21F));
  EXPECT_EQ(dragged(range, far, slanted_eye, far.axis * 0.8F).value("far"), Value(1.0F));
  // From the camera itself the handle cannot move on the screen, and upwards is away.
  EXPECT_GT(far.pull(small_camera, 0, {80, 60}, {80, 40}).x, 0.1);
}

TEST(PlaneHandles, HeightsStandOverTheFloorThatThePassFinds) {
  const Vec3 up = unit({0.05F, -1, -0.3F});
  const OwnedPlane depth = painted_depth([&](Vec2 ray) {
    const float drop = -dot(up, {ray.x, ray.y, 1});
    return drop > 0.3F ? 1.2F / drop : 4;
  });
  const PassEntry entry = entry_of("plane_mask", "min_height = 0.1\nmax_height = 1");
  const Ground floor = fit_ground(entry, depth.view().as<const float>(), small_camera);
  expect_close(floor.normal, up, 0.005F);
  EXPECT_NEAR(floor.offset, 1.2, 0.01);
  const std::vector<Vec3> points{{-1, 0, 1.5F}, {1, 0, 3}};
  const Handle top = handle_named(heights_shape(entry, floor, points, {1, 0, 0}, ""), "max_height");
  EXPECT_NEAR(floor.height(top.at), 1, 1e-4);
  EXPECT_EQ(dragged(entry, top, slanted_eye, top.at - up * 0.35F).value("max_height"),
            Value(0.65F));

  const OwnedPlane wall = painted_depth([](Vec2) { return 2.0F; });
  EXPECT_FALSE(fit_ground(entry, wall.view().as<const float>(), small_camera).exists());
}

TEST(BoxFitting, ItStandsLevelRoundTheSceneOrOneThingInAnyWorld) {
  // The second has z up, where roll and turn are one.
  for (const Vec3 degrees : {Vec3{12, 25, -4}, Vec3{-90, 40, 0}}) {
    const Pose ground = box_pose({0.3F, 0.9F, 0}, degrees);
    std::vector<Vec3> points;
    for (int i = 0; i <= 20; ++i) {
      for (int j = 0; j <= 20; ++j) points.push_back(ground.apply({i * 0.1F - 1, 0, j * 0.1F + 1}));
      for (const float x : {-0.3F, 0.4F}) points.push_back(ground.apply({x, i * -0.05F, 2}));
    }
    const auto holds = [&](const MaskBox& box, Vec3 over_floor) {
      PassEntry entry = entry_of("box_mask");
      box.write(entry);
      const MaskBox kept = MaskBox::of(entry);
      expect_close(kept.pose().rotate({1, 2, 3}), ground.rotate({1, 2, 3}), 0.01F);
      return BoxMask{.to_box = kept.pose().inverse(), .half_size = kept.size * 0.5F}.holds(
          ground.apply(over_floor));
    };
    const MaskBox all = box_round_all(points, ground);
    EXPECT_TRUE(holds(all, {-1, 0, 1}) && holds(all, {1, -0.95F, 3}));
    EXPECT_FALSE(holds(all, {1.1F, 0, 2}) || holds(all, {0, 0.1F, 2}));
    const MaskBox post = box_round_thing(points, ground, ground.apply({0.4F, -0.5F, 2}), 2);
    EXPECT_TRUE(holds(post, {0.4F, -1, 2}) && holds(post, {0.4F, 0, 2}));
    EXPECT_FALSE(holds(post, {-0.3F, -0.5F, 2}));
  }
}

TEST(Clicks, AnotherCamerasPixelFindsTheSurfaceInFrontAndAHoleItsRim) {
  const OwnedPlane pixels = painted_depth([](Vec2 ray) {
    return ray.x > 0.3F ? 0.0F : std::abs(ray.x) < 0.05F ? 1.0F : 3.0F;
  });
  const HostPlane depth{pixels.view(), small_camera};
  Camera beside = small_camera;
  beside.to_rig.translation = {0.2F, 0, 0};
  // The wall behind the post is read too, along this pixel's ray.
  const Spot post = reading_near({0, beside, {56, 60}, 3}, depth).value();
  expect_close(post.in_rig(), {0, 0, 1}, 0.01F);
  EXPECT_EQ(reading_near({0, small_camera, {117, 60}}, depth).value().pixel.x, 115);
  EXPECT_FALSE(reading_near({0, small_camera, {140, 60}}, depth));

  OwnedPlane colors(Kind::color, beside.size);
  colors.view().as<Rgba>().at(56, 60) = {8, 20, 34, 0};
  colors.view().as<Rgba>().at(58, 61) = {12, 20, 26, 0};  // like it, as the black is not
  EXPECT_EQ(click_at(post, {colors.view(), beside}, int64_t{1} << 40),
            (Click{{0.004F, 0.004F, 1}, {10, 20, 30, 255}, Click::last_frame}));
  EXPECT_EQ(click_at(post, {}, 0).color, (Rgba{0, 0, 0, 255}));
}

TEST(Clicks, OneTakesThePlaceOfAnotherOnTheSameThing) {
  PassEntry select = entry_of("select", "enabled = false");
  const Click red{{0, 0, 2}, {200, 0, 0, 255}}, aside{{1, 0, 2}, {200, 0, 0, 255}};
  const Click again{{0.02F, 0, 2}, {190, 0, 0, 255}, 100}, other{{0, 0, 2}, {0, 0, 200, 255}, 200};
  add_click(select, red, true, 0.05F);
  add_click(select, aside, true, 0.05F);
  add_click(select, again, false, 0.05F);
  add_click(select, other, true, 0.05F);
  EXPECT_EQ(clicks_of(select, "keep"), (std::vector{aside, other}));
  EXPECT_EQ(clicks_of(select, "drop"), std::vector{again});
  EXPECT_TRUE(select.enabled);
  for (size_t i = 2; i < max_clicks; ++i) add_click(select, {{0, i * 1.0F, 2}}, true, 0.05F);
  EXPECT_THROW(add_click(select, {{9, 9, 9}}, true, 0.05F), Error);
}

TEST(Clicks, ThePassesAddedForOneRunAndLeaveOtherPlanesAlone) {
  Camera beside = small_camera;
  beside.to_rig.translation = {0.02F, 0, 0};
  for (const bool has_color : {false, true}) {
    FrameShape shape;
    shape.streams.push_back({.name = "depth", .camera = small_camera});
    if (has_color) shape.streams.push_back({.name = "color", .camera = beside});
    Preset preset = parse_preset("[[pass]]\ntype = 'range_mask'\nout = 'subject'", "test");
    EXPECT_EQ(add_cutting_out(preset, shape), 1);
    const Plan plan = wire_chain(preset, shape, {});
    for (const PassStatus& pass : plan.passes) EXPECT_EQ(pass.reason, "");
    EXPECT_EQ(plan.find("subject"), plan.find("range_mask.out"));
    EXPECT_NE(plan.find("depth"), plan.find("raw_depth"));
    EXPECT_EQ(plan.find(uncut_plane(preset, plan, "depth")), plan.find("raw_depth"));
    EXPECT_EQ(plan.find(uncut_plane(preset, plan, "color")), plan.find("raw_color"));
    EXPECT_EQ(uncut_plane(preset, plan, "subject"), "");
  }
}

TEST(Document, WhatCompletesAPresetIsNeitherAStepNorUnsavedWork) {
  Document document("clean");
  document.load("default");
  Preset filled = document.preset();
  filled.passes[1].set("far", 5.0F);
  document.complete(filled);
  EXPECT_EQ(document.preset().passes[1].value("far"), Value(5.0F));
  EXPECT_FALSE(document.is_modified());
  document.undo();
  EXPECT_EQ(document.origin().name, "clean");
}

}  // namespace
}  // namespace depthscope::viewer
