#include "core/passes/scale_offset.h"

#include "core/step_setup.h"

namespace depthscope {

Pass declare_scale_offset() {
  using namespace parameter;
  return {
      .type = "scale_offset",
      .group = group::depth,
      .help = "Corrects depth by a factor and an offset",
      .definition =
          "Each reading `d` becomes `d*scale + offset`. A result of 0 or less is no reading.",
      .signatures = {{Kind::depth, Kind::depth}},
      .parameters = {real("scale", 1, {-1000, 1000}, "Multiplies every reading").slides(0.5F, 2),
                     real("offset", 0, any_metres, "Added after scaling").in("m").slides(-1, 1)},
      .prepare =
          [](StepSetup& step) {
            step.set_parameters(ScaleOffset{step.real("scale"), step.real("offset")});
          },
  };
}

}  // namespace depthscope
