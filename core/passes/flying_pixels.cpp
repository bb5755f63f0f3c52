#include "core/passes/flying_pixels.h"

#include "core/passes/tolerance_setup.h"

namespace depthscope {
namespace {

void prepare_flying_pixels(StepSetup& step) {
  step.set_parameters(FlyingPixels{step.integer("radius"), read_slant(step)});
}

}  // namespace

Pass declare_flying_pixels() {
  return {
      .type = "flying_pixels",
      .group = group::depth,
      .help = "Removes readings that hang between a near surface and a far one",
      .definition = with_slant_defined(
          R"(For each `k` from 1 to `radius`, a reading `d` is compared with the two pixels `k` away along its row, and with the two along its column. It becomes a hole when one of such a pair is below `d − k*limit` and the other above `d + k*limit`. A hole, or a place off the picture, stands in for either one of the two, but not for both.

The edge of a surface has a neighbour like itself, and a thin object has both on one side, so they stay.)"),
      .signatures = {{Kind::depth, Kind::depth}},
      .parameters =
          {
              parameter::integer("radius", 2, {1, FlyingPixels::max_radius},
                                 "How far to look for the two surfaces")
                  .in("px"),
              slant_parameter(84, "A surface turned further from the camera is taken for a gap"),
          },
      .prepare = prepare_flying_pixels,
  };
}

}  // namespace depthscope
