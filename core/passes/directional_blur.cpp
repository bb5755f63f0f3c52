#include "core/passes/directional_blur.h"

#include <cmath>

#include "core/step_setup.h"

namespace depthscope {
namespace {

constexpr int max_reach = 1024;

void prepare_directional_blur(StepSetup& step) {
  const double spacing = step.real("step"), sigma = step.real("sigma");
  const auto reach = static_cast<int>(step.real("radius") / spacing + 1e-4);
  if (reach > max_reach)
    fail("radius / step makes {} samples on each side, and the most is {}; take a longer step",
         reach, max_reach);
  step.set_parameters(DirectionalBlur{reach,
                                      step.real("step"),
                                      step.choice<DirectionalBlur::Along>("along"),
                                      {mask_level(step.flag("invert"))}});
  const Hash key = Hash().add_text("directional_blur").add(reach).add(spacing).add(sigma);
  step.add_table<float>(key, 2 * reach + 1, [=](std::span<float> weights) {
    const auto gaussian = [&](int k) { return std::exp(-std::pow(k * spacing / sigma, 2) / 2); };
    double total = 0;
    for (int k = -reach; k <= reach; ++k) total += gaussian(k);
    for (int k = -reach; k <= reach; ++k) {
      // Products with weights any smaller would be denormal, which is slow.
      const double weight = gaussian(k) / total;
      weights[k + reach] = weight < 1e-12 ? 0 : static_cast<float>(weight);
    }
  });
}

}  // namespace

Pass declare_directional_blur() {
  using namespace parameter;
  return {
      .type = "directional_blur",
      .group = group::mixing,
      .help = "Blurs across an outline, or along it",
      .definition =
          R"(Gaussian-weighted bilinear samples at `k*step` for `|k| ≤ floor(radius/step + 1e-4)`, at most 1024. They lie along the guide's gradient (`normal`) or across it (`tangent`). The gradient is `g[x+1] − g[x−1]`, and likewise in y. Coordinates clamp to the image, and a flat guide copies. A mask mixes as in `blur`.)",
      .signatures = {{Kind::color, Kind::color},
                     {Kind::mask, Kind::mask},
                     {Kind::field, Kind::field}},
      .inputs = {{"guide", {Kind::field}, "field", "The field whose slope gives the direction"},
                 {"mask", {Kind::mask}, "", "Where to blur; everywhere without one"}},
      .parameters =
          {
              real("radius", 3, {0, 1024}, "How far the samples reach").in("px").slides(0, 16),
              real("step", 0.5F, {0.01F, 1024}, "Distance between samples")
                  .in("px")
                  .slides(0.25F, 4),
              real("sigma", 1, {0.01F, 1024}, "Width of the blur").in("px").slides(0.1F, 16),
              choice("along", "normal", {"normal", "tangent"}, "Across the outline, or along it"),
              flag("invert", false, "Blur outside the mask instead"),
          },
      .prepare = prepare_directional_blur,
  };
}

}  // namespace depthscope
