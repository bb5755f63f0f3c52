#include "core/passes/snap_mask.h"

#include "core/passes/tolerance_setup.h"

namespace depthscope {
namespace {

void prepare_snap_mask(StepSetup& step) {
  const Camera &from = step.in().camera, &to = step.input("guide")->camera;
  if (from.to_rig != to.to_rig || from.distortion != to.distortion)
    fail("the mask and the guide are seen from different cameras; put an align pass before it");
  if (const PlaneInfo* depth = step.input("depth"); depth != nullptr && depth->camera != to)
    fail("depth and the guide are seen from different cameras; put an align pass before it");
  const Vec2 scale{from.fx / to.fx, from.fy / to.fy};
  step.set_parameters(SnapMask{scale,
                               {from.cx - to.cx * scale.x, from.cy - to.cy * scale.y},
                               divide_up(step.integer("radius"), SnapMask::rings),
                               step.real("color_threshold"),
                               read_tolerance(step),
                               step.real("steadiness")});
  step.set_output_camera(to);
  step.keep_history({Kind::mask, Kind::color}, true);
}

}  // namespace

Pass declare_snap_mask() {
  using namespace parameter;
  return {
      .type = "snap_mask",
      .group = group::masks,
      .help = "Snaps a coarse mask to edges in colour and depth, as a calm, soft matte",
      .definition = with_limit_defined(
          R"(The mask may be the guide's view at another size, as after `decimate` or `letterbox`; it is then enlarged bilinearly. The result has the guide's camera.

Each pixel has 7 by 7 samples, `ceil(radius/3)` apart and clamped to the picture. Where they are all inside or all outside, its vote is 255 or 0. Otherwise:

1. A sample weighs `1/(1 + c² + g²)³`. `c` is its difference in colour, summed over R, G and B, over `color_threshold`. `g` is its difference in depth over `limit`, at most 2, and 0 unless both are readings.
2. Its vote is the weighted mean of the mask. With `v` the votes blurred by 1, 2, 1 each way, the level is `3v − 255`, clamped.
3. Unless `v` is 0 or 255, it is moved towards the last frame's by `steadiness*max(1 − c, 0)`, where `c` is now the pixel's change in colour. So an edge that stays is calm, and one that moves leaves no trail.

An edge moves by up to about half the radius. A thin thing stays if the mask holds most of it.)"),
      .signatures = {{Kind::mask, Kind::mask}},
      .inputs = {{"guide",
                  {Kind::color},
                  "color",
                  "The colour whose edges it follows",
                  Input::Use::any_camera},
                 {"depth",
                  {Kind::depth},
                  "",
                  "Depth from the guide's camera, whose edges it follows too",
                  Input::Use::any_camera}},
      .parameters =
          {
              integer("radius", 6, {1, 96}, "How far round each pixel it looks")
                  .in("px")
                  .slides(1, 32),
              real("color_threshold", 50, {1, 765}, "A larger difference in colour is an edge")
                  .in("levels")
                  .slides(5, 200),
              threshold_parameter(0.04F, "A larger step in depth, at 1 m, is an edge"),
              growth_parameter(1),
              real("steadiness", 0.8F, {0, 0.95F},
                   "How much of the last matte stays where the colour has not changed"),
          },
      .prepare = prepare_snap_mask,
  };
}

}  // namespace depthscope
