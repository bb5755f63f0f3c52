#include "core/passes/sdf.h"

#include "core/step_setup.h"

namespace depthscope {

Pass declare_sdf() {
  return {
      .type = "sdf",
      .group = group::fields,
      .help = "Measures each pixel's distance to the outline of a mask",
      .definition =
          "The exact Euclidean distance to the nearest pixel of the other side, negative inside, "
          "clamped to `±max_distance`. That is also the result when there is no other side.",
      .signatures = {{Kind::mask, Kind::field}},
      .parameters = {parameter::real("max_distance", 64, {1, max_image_side},
                                     "Greater distances are clamped to this")
                         .in("px")
                         .slides(1, 256)},
      .prepare = [](StepSetup& step) { step.set_parameters(Sdf{step.real("max_distance")}); },
  };
}

}  // namespace depthscope
