#include "core/step_setup.h"

namespace depthscope {

Pass declare_gradient() {
  return {
      .type = "gradient",
      .group = group::fields,
      .help = "Ramps from 0 at one outline to 1 at another",
      .definition =
          "With `a` from `in` and `b` from `with`, `|a| / (|a| + |b|)`. It is 0 where both are 0, "
          "and outside the mask.",
      .signatures = {{Kind::field, Kind::field}},
      .inputs = {{"with", {Kind::field}, "", "The distance to the second outline; must be named"},
                 {"mask", {Kind::mask}, "", "Where to draw the ramp"}},
      .prepare =
          [](StepSetup& step) {
            if (step.input("with") == nullptr) fail("it needs a second field; name one in 'with'");
          },
  };
}

}  // namespace depthscope
