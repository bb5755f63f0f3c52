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
          R"(A reading is on a ramp when its gradient, over two pixels each way, is more than `limit`. From it, the ramp is walked both ways along the nearest of eight directions, for as long as the next step or the next two keep half that slope. It stays as it is unless both walks end in fewer than `radius` pixels, at readings `near` and `far` that are over `min_gap*near` apart.

It then becomes `far` if its share `s = (d − near)/(far − near)` is beyond the cut, and else `near`. Without a guide the cut is 0.5. With one it is the mean of `s` over the steps of the ramp, each weighing `min(c, 120)²*s*(1 − s)` for a difference in colour `c` summed over R, G and B, and of 0.5 weighing 64, but from 0.15 to 0.85. Last, each reading that has moved, as have its four neighbours, takes the lower median of its 3 by 3.

Every result is a real reading, and no reading is removed. The crest of a finger is the near end of its own ramps, so it stays however thin it is.)"),
      .signatures = {{Kind::depth, Kind::depth}},
      .inputs = {{"guide",
                  {Kind::color},
                  "color",
                  "A reading goes to the side whose colour it has",
                  Input::Use::guide}},
      .parameters =
          {
              integer("radius", 20, {1, SnapDepth::max_radius},
                      "How far to look for each end of a ramp")
                  .in("px"),
              slant_parameter(76, "A surface turned further from the camera may be a ramp"),
              real("min_gap", 0.05F, positive_metres,
                   "A lower ramp, at 1 m, is part of one surface")
                  .in("m")
                  .slides(0, 0.3F),
          },
      .prepare =
          [](StepSetup& step) {
            step.set_parameters(
                SnapDepth{step.integer("radius"), read_slant(step), {step.real("min_gap"), 1}});
          },
  };
}

}  // namespace depthscope
