#include "core/passes/median.h"

#include "core/step_setup.h"

namespace depthscope {

Pass declare_median() {
  return {
      .type = "median",
      .group = group::depth,
      .help = "Removes speckle and keeps edges where they are",
      .definition =
          "Each reading becomes the median of the readings in its (2·`radius` + 1)² window, the "
          "lower of the middle two when their number is even, so every result is a real reading. "
          "Holes stay holes.",
      .signatures = {{Kind::depth, Kind::depth}},
      .parameters = {parameter::integer("radius", 1, {1, 2}, "Reach of the window").in("px")},
      .prepare = [](StepSetup& step) { step.set_parameters(Median{step.integer("radius")}); },
  };
}

}  // namespace depthscope
