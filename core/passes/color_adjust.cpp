#include "core/passes/color_adjust.h"

#include "core/step_setup.h"

namespace depthscope {

Pass declare_color_adjust() {
  using namespace parameter;
  return {
      .type = "color_adjust",
      .group = group::color,
      .help = "Changes the brightness and balance of colour",
      .definition =
          "Each channel `v` becomes `floor((v + offset)*scale + 0.5)`, clamped to 0..255.",
      .signatures = {{Kind::color, Kind::color}},
      .parameters = {reals("scale", {1, 1, 1}, {-255, 255}, "Gain of red, green and blue")
                         .of({"red", "green", "blue"})
                         .slides(0, 3),
                     reals("offset", {0, 0, 0}, {-255, 255}, "Added before the gain")
                         .of({"red", "green", "blue"})
                         .in("levels")},
      .prepare =
          [](StepSetup& step) {
            step.set_parameters(ColorAdjust{step.vec3("scale"), step.vec3("offset")});
          },
  };
}

}  // namespace depthscope
