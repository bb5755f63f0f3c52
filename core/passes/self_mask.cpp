#include "core/passes/self_mask.h"

#include "core/step_setup.h"

namespace depthscope {

Pass declare_self_mask() {
  return {
      .type = "self_mask",
      .group = group::masks,
      .help = "Selects where a plane is above a threshold, such as wherever depth has a reading",
      .definition =
          "255 where the value is above `threshold`, and 0 elsewhere. A colour's value is the "
          "largest of R, G and B.",
      .signatures = {{Kind::depth, Kind::mask},
                     {Kind::color, Kind::mask},
                     {Kind::mask, Kind::mask},
                     {Kind::field, Kind::mask}},
      .parameters = {parameter::real("threshold", 0, {-max_image_side, max_image_side},
                                     "In the plane's own unit: metres, levels or pixels")
                         .slides(0, 255)},
      .prepare = [](StepSetup& step) { step.set_parameters(SelfMask{step.real("threshold")}); },
  };
}

}  // namespace depthscope
