#include "core/passes/snap_depth.h"

#include "core/passes/tolerance_setup.h"

namespace depthscope {

Pass declare_snap_depth() {
  using namespace parameter;
  return {
      .type = "snap_depth",
      .group = group::depth,
      .help = "Pulls the ramp between a near surface and a far one back onto one of them",
      .definition = with_slant_defined(
          R"(A reading is on a ramp when its gradient, from its four neighbours, is over `limit`. From it, the ramp is walked both ways along the nearest of eight directions, for as long as the next step or the next two keep half that slope. It stays as it is unless both walks end within `radius` pixels, at readings `near` and `far` that are over `min_gap*near` apart.

It then becomes `far` if `(d − near)/(far − near) − 0.5 + (a − b)/(a + b + 40)` is above 0, and else `near`. `a` and `b` are how far its colour is from those at the near and the far end, summed over R, G and B, and 0 without a guide.

Every result is a real reading, and no reading is removed. The crest of a finger is the near end of its own ramps, so it stays however thin it is.)"),
      .signatures = {{Kind::depth, Kind::depth}},
      .inputs = {{"guide", {Kind::color}, "color", "A reading goes to the side whose colour it has", Input::Use::guide}},
      .parameters =
          {
              integer("radius", 20, {1, SnapDepth::max_radius}, "How far to look for each end of a ramp").in("px"),
              slant_parameter(76, "A surface turned further from the camera may be a ramp"),
              real("min_gap", 0.05F, positive_metres, "A lower ramp, at 1 m, is part of one surface").in("m").slides(0, 0.3F),
          },
      .prepare =
          [](StepSetup& step) {
            step.set_parameters(SnapDepth{step.integer("radius"), read_slant(step), {step.real("min_gap"), 1}});
          },
  };
}

}  // namespace depthscope
