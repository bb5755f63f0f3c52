#include "core/passes/bilateral.h"

#include <cmath>

#include "core/passes/tolerance_setup.h"

namespace depthscope {
namespace {

void prepare_bilateral(StepSetup& step) {
  const float sigma = step.real("sigma");
  Bilateral pass{.radius = static_cast<int>(std::ceil(2 * sigma)),
                 .tolerance = read_tolerance(step),
                 .color_limit = step.real("color_threshold")};
  for (int k = 0; k <= pass.radius; ++k)
    pass.spatial[k] = static_cast<float>(std::exp(-0.5 * k * k / sigma / sigma));
  step.set_parameters(pass);
}

}  // namespace

Pass declare_bilateral() {
  using namespace parameter;
  return {
      .type = "bilateral",
      .group = group::depth,
      .help = "Smooths surfaces without mixing one into another",
      .definition = with_limit_defined(
          R"(A sweep along the rows, then one down the columns of its result. In each, a reading `d` becomes the weighted mean of the readings `n` up to `ceil(2*sigma)` pixels either side, itself included. At `k` pixels the weight is the product of:

- `exp(−k²/(2*sigma²))`;
- `max(L² − (n − d)², 0)`, with `L = min(limit, d/2)`, so a surface further off than `limit` counts for nothing;
- with a `guide`, `max(color_threshold − c, 0)`, where `c` sums the two pixels' differences in R, G and B. For a field, such as `infrared`, with values `a` and `b`, `c` is `765*|a − b|/(|a| + |b|)`, so its unit does not matter.

Holes stay holes.)"),
      .signatures = {{Kind::depth, Kind::depth}},
      .inputs = {{"guide",
                  {Kind::color, Kind::field},
                  "",
                  "Smoothing also stops at the edges of this colour or infrared"}},
      .parameters =
          {
              real("sigma", 2, {0.3F, Bilateral::max_radius / 2.0F}, "Width of the smoothing")
                  .in("px"),
              threshold_parameter(0.02F, "A larger step, at 1 m, is an edge"),
              growth_parameter(1),
              real("color_threshold", 90, {1, 765}, "A larger step in the guide is an edge")
                  .in("levels")
                  .slides(1, 255),
          },
      .prepare = prepare_bilateral,
  };
}

}  // namespace depthscope
