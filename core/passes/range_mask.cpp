#include "core/passes/range_mask.h"

#include "core/step_setup.h"

namespace depthscope {

Pass declare_range_mask() {
  using namespace parameter;
  return {
      .type = "range_mask",
      .group = group::masks,
      .help = "Selects what lies between two distances",
      .definition = "255 for a reading `d` with `near ≤ d ≤ far`, and 0 elsewhere.",
      .signatures = {{Kind::depth, Kind::mask}},
      .parameters = {real("near", 0.3F, any_metres, "Nearest depth kept").in("m").slides(0, 10),
                     real("far", 2, any_metres, "Farthest depth kept").in("m").slides(0, 10)},
      .prepare =
          [](StepSetup& step) {
            step.set_parameters(RangeMask{step.real("near"), step.real("far")});
          },
  };
}

}  // namespace depthscope
