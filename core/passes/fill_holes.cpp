#include "core/passes/fill_holes.h"

#include "core/step_setup.h"

namespace depthscope {

Pass declare_fill_holes() {
  return {
      .type = "fill_holes",
      .group = group::depth,
      .help = "Fills small holes from their far side",
      .definition =
          R"(A *gap* is a run of at most `max_size` holes along a row or a column of the input, with a reading at each end. A hole in a row's gap takes the farther of its two ends; failing that, a hole in a column's gap does the same. Other holes, and all readings, stay as they are.

A sensor's shadow lies on the background, so the foreground does not grow, and every result is a real reading.)",
      .signatures = {{Kind::depth, Kind::depth}},
      .parameters = {parameter::integer("max_size", 16, {1, 128}, "The longest gap that is filled")
                         .in("px")
                         .slides(1, 64)},
      .prepare = [](StepSetup& step) { step.set_parameters(FillHoles{step.integer("max_size")}); },
  };
}

}  // namespace depthscope
