#include "core/passes/morphology.h"

#include <cmath>

#include "core/step_setup.h"

namespace depthscope {
namespace {

void prepare_morphology(StepSetup& step) {
  const int radius = step.integer("radius");
  Morphology pass{step.choice<Morphology::Op>("op"), step.choice<Morphology::Shape>("shape"),
                  radius};
  for (int dx = 0; dx <= radius; ++dx)
    pass.heights[dx] = static_cast<uint8_t>(
        pass.shape == Morphology::Shape::square ? radius : std::sqrt(radius * radius - dx * dx));
  step.set_parameters(pass);
}

}  // namespace

Pass declare_morphology() {
  using namespace parameter;
  return {
      .type = "morphology",
      .group = group::masks,
      .help = "Shrinks or grows a mask, removes its specks or closes its gaps",
      .definition =
          "`erode` is the least level in the window and `dilate` the greatest. `open` erodes and "
          "then dilates; `close` dilates and then erodes. A `square` window has `|dx|, |dy| ≤ "
          "radius`, and a `disk` has `dx² + dy² ≤ radius²`.",
      .signatures = {{Kind::mask, Kind::mask}},
      .parameters =
          {
              choice("op", "open", {"erode", "dilate", "open", "close"},
                     "Shrink, grow, remove specks or close gaps"),
              integer("radius", 3, {1, Morphology::max_radius}, "Reach of the window").in("px"),
              choice("shape", "square", {"square", "disk"},
                     "A disk keeps corners round; a square is as quick at any radius"),
          },
      .prepare = prepare_morphology,
  };
}

}  // namespace depthscope
