#include "core/passes/feather.h"

#include <cmath>

#include "core/step_setup.h"

namespace depthscope {
namespace {

void prepare_feather(StepSetup& step) {
  constexpr float hard_edge = 1e-20F;
  const float width = step.real("width"), shift = step.real("shift");
  step.set_parameters(Feather{shift, -255 / (std::abs(width) < hard_edge ? hard_edge : width),
                              std::abs(shift) + std::abs(width) / 2 + 1});
}

}  // namespace

Pass declare_feather() {
  using namespace parameter;
  return {
      .type = "feather",
      .group = group::fields,
      .help = "Turns a distance field into a mask with a soft edge",
      .definition =
          "`255 * clamp(0.5 − (f − shift)/width, 0, 1)`, rounded to the nearest level. A width of "
          "0 gives a hard edge, and a negative one turns the mask inside out.",
      .signatures = {{Kind::field, Kind::mask}},
      .parameters =
          {real("width", 8, {-1024, 1024}, "Width of the soft edge").in("px").slides(0, 64),
           real("shift", 0, {-1024, 1024}, "Moves the edge outwards").in("px").slides(-32, 32)},
      .prepare = prepare_feather,
  };
}

}  // namespace depthscope
