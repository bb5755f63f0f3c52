#include "core/passes/edge.h"

#include "core/step_setup.h"

namespace depthscope {

Pass declare_edge() {
  using namespace parameter;
  return {
      .type = "edge",
      .group = group::masks,
      .help = "Draws the outline of a mask, or of the jumps in depth",
      .definition = R"(255 for a pixel that one of its four neighbours parts from, and 0 elsewhere.

- In a mask, an outside neighbour parts from an inside pixel.
- In depth, a reading `n` parts from a reading `d` when `n − d > jump*d`, so the line lies on the nearer surface. With `holes`, a missing reading parts from it too.)",
      .signatures = {{Kind::mask, Kind::mask}, {Kind::depth, Kind::mask}},
      .parameters = {real("jump", 0.05F, {0, 100},
                          "For depth: the least jump, as a share of the nearer reading")
                         .slides(0, 0.5F),
                     flag("holes", false, "For depth: outline missing readings too")},
      .prepare =
          [](StepSetup& step) {
            step.set_parameters(Edge{step.real("jump"), step.flag("holes") ? 1 : 0});
          },
  };
}

}  // namespace depthscope
