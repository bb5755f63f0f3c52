#include "core/passes/self_mask.h"

#include "core/passes/ingest.h"
#include "core/step_setup.h"

namespace depthscope {

Pass declare_self_mask() {
  return {
      .type = "self_mask",
      .group = group::masks,
      .help =
          "Selects where a plane is above a threshold, such as any depth reading or high "
          "confidence",
      .definition =
          "255 where the value is above `threshold`, and 0 elsewhere. A colour's value is the "
          "largest of R, G and B.",
      .signatures = {{Kind::depth, Kind::mask},
                     {Kind::color, Kind::mask},
                     {Kind::mask, Kind::mask},
                     {Kind::field, Kind::mask}},
      .parameters = {parameter::real(
                         "threshold", 0, {-largest_field, largest_field},
                         "In the plane's own unit: metres, levels, pixels or stored values")
                         .slides(0, 255)},
      .prepare = [](StepSetup& step) { step.set_parameters(SelfMask{step.real("threshold")}); },
  };
}

}  // namespace depthscope
