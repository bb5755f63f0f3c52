#include "core/passes/components.h"

#include "core/passes/tolerance_setup.h"

namespace depthscope {
namespace {

void prepare_components(StepSetup& step) {
  step.set_parameters(Components{step.choice<Components::Keep>("keep"), step.integer("min_area"),
                                 read_tolerance(step)});
}

}  // namespace

Pass declare_components() {
  using namespace parameter;
  return {
      .type = "components",
      .group = group::masks,
      .help = "Keeps a mask's largest or most central piece, or every piece above a size",
      .definition = with_limit_defined(
          R"(Inside pixels that share a side belong to one piece. With `depth`, they must also both be holes, or be readings that differ by no more than the nearer one's `limit`, which parts things that only overlap in the picture.

Pieces of fewer than `min_area` pixels are dropped. `largest` then keeps only the one with the most pixels (of equals, the first in reading order). `central` does the same, but counts each pixel in the middle third of the columns 8 times. Kept pixels keep their value, and all others become 0.)"),
      .signatures = {{Kind::mask, Kind::mask}},
      .inputs = {{"depth", {Kind::depth}, "", "Pieces also end at this depth's jumps"}},
      .parameters =
          {
              choice("keep", "largest", {"largest", "central", "all"},
                     "Which of the large enough pieces stay"),
              integer("min_area", 100, {1, max_image_side * max_image_side},
                      "The smallest piece that stays")
                  .in("px")
                  .slides(1, 20000),
              threshold_parameter(0.02F, "A larger step in depth, at 1 m, parts two pieces"),
              growth_parameter(1),
          },
      .prepare = prepare_components,
  };
}

}  // namespace depthscope
