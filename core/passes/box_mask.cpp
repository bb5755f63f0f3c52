#include "core/passes/box_mask.h"

#include <numbers>

#include "core/step_setup.h"

namespace depthscope {

Pose box_pose(Vec3 center, Vec3 degrees) {
  const Vec3 turn = degrees * (std::numbers::pi_v<float> / 180);
  const Vec3 c{std::cos(turn.x), std::cos(turn.y), std::cos(turn.z)};
  const Vec3 s{std::sin(turn.x), std::sin(turn.y), std::sin(turn.z)};
  const Pose about_x{{1, 0, 0}, {0, c.x, -s.x}, {0, s.x, c.x}};
  const Pose about_y{{c.y, 0, s.y}, {0, 1, 0}, {-s.y, 0, c.y}};
  const Pose about_z{{c.z, -s.z, 0}, {s.z, c.z, 0}, {0, 0, 1}, center};
  return about_z * about_x * about_y;
}

namespace {

void prepare_box_mask(StepSetup& step) {
  const Camera& camera = step.in().camera;
  const Pose box = box_pose(step.vec3("center"), step.vec3("rotation"));
  const auto fixed_to = step.choice<BoxMask::FixedTo>("fixed_to");
  const bool is_in_world = fixed_to == BoxMask::FixedTo::world;
  if (is_in_world) step.read_motion();
  step.set_parameters(BoxMask{fixed_to, camera.to_rig,
                              is_in_world ? box.inverse() : box.inverse() * camera.to_rig,
                              step.vec3("size") * 0.5F});
  step.add_ray_table(camera);
}

}  // namespace

Pass declare_box_mask() {
  using namespace parameter;
  return {
      .type = "box_mask",
      .group = group::masks,
      .help = "Selects what lies inside a box, which moves with the cameras or stays in the world",
      .definition =
          R"(255 for a reading whose point, through the full lens model and the camera's place in the rig, is inside the box or on it.

- Fixed to the `rig`, the box moves with the cameras. A lone depth camera's frame is the rig's: x right, y down and z forward.
- Fixed to the `world`, the box is in the coordinates of the source's poses, and each point also goes through its frame's pose. A frame with no pose selects nothing.

`rotation` holds right-handed turns about x, y and z. The box is turned about y first, then about the fixed x, then the fixed z. So x and z undo a camera's pitch and roll, and y then turns the box on the floor.)",
      .signatures = {{Kind::depth, Kind::mask}},
      .parameters =
          {
              reals("center", {0, 0, 1.5F}, any_metres, "The middle of the box")
                  .of({"x", "y", "z"})
                  .in("m")
                  .slides(-5, 5),
              reals("size", {1, 2, 1}, positive_metres, "The box's whole width, height and depth")
                  .of({"width", "height", "depth"})
                  .in("m")
                  .slides(0, 6),
              reals("rotation", {0, 0, 0}, {-360, 360}, "Turns about x, y and z")
                  .of({"pitch", "turn", "roll"})
                  .in("degrees")
                  .slides(-180, 180),
              choice("fixed_to", "rig", {"rig", "world"},
                     "Move with the cameras, or stay put as they move"),
          },
      .prepare = prepare_box_mask,
  };
}

}  // namespace depthscope
