#include "core/passes/blur.h"

#include <cmath>

#include "core/step_setup.h"

namespace depthscope {
namespace {

constexpr int unit_weight = 1 << 15;

Blur::Axis make_axis(double sigma, int side) {
  Blur::Axis axis{std::min(static_cast<int>(std::ceil(3 * sigma)), side - 1)};
  const auto gaussian = [&](int k) { return std::exp(-k * k / (2 * sigma * sigma)); };
  double total = 0, tail = 0;
  for (int k = -axis.radius; k <= axis.radius; ++k) total += gaussian(k);
  // Rounding the running sum, not each weight, makes the weights add up exactly. Odd weights would
  // all round a full level down, and turn it to 254 in the corners.
  int given = 0;
  for (int k = axis.radius; k > 0; --k) {
    tail += gaussian(k) / total;
    axis.fixed_weights[k] = static_cast<int16_t>(2 * std::lround(tail * unit_weight / 2) - given);
    given += axis.fixed_weights[k];
  }
  axis.fixed_weights[0] = static_cast<int16_t>(std::min(unit_weight - 2 * given, unit_weight - 1));
  for (int k = 0; k <= axis.radius; ++k) axis.weights[k] = static_cast<float>(gaussian(k) / total);
  return axis;
}

void add_boosts(StepSetup& step, const Blur::Axis& axis, int side, int channels) {
  const Hash key = Hash().add_text("blur").add(axis).add(side).add(channels);
  const auto fill = [=](std::span<int16_t> boosts) {
    for (int at = 0; at < side; ++at) {
      int missing = 0;
      for (int k = at + 1; k <= axis.radius; ++k) missing += axis.fixed_weights[k];
      for (int k = side - at; k <= axis.radius; ++k) missing += axis.fixed_weights[k];
      const auto boost =
          std::lround(static_cast<double>(unit_weight) * missing / (unit_weight - missing));
      std::fill_n(&boosts[at * channels], channels, std::min<long>(boost, unit_weight - 1));
    }
  };
  step.add_table<int16_t>(key, round_up(side, Blur::column_padding) * channels, fill);
}

void prepare_blur(StepSetup& step) {
  const Size size = step.in().camera.size;
  const Kind kind = step.in().kind;
  const Blur blur{make_axis(step.real("sigma"), size.width),
                  make_axis(step.real("sigma"), size.height),
                  {mask_level(step.flag("invert"))}};
  step.set_parameters(blur);
  if (kind != Kind::color && kind != Kind::mask) return;
  add_boosts(step, blur.across, size.width, static_cast<int>(pixel_bytes(kind)));
  add_boosts(step, blur.down, size.height, 1);
}

}  // namespace

Pass declare_blur() {
  using namespace parameter;
  return {
      .type = "blur",
      .group = group::mixing,
      .help = "Blurs a plane, everywhere or only where a mask says",
      .definition =
          R"(A Gaussian of radius `ceil(3*sigma)`, normalised over the pixels present. For depth those are the readings, and holes stay holes. With a mask `m` in 0..1, or `1 − m` when inverted, the result is `in + m*(blurred − in)`. Colour and masks are within one level of the ideal.

It smooths across jumps in depth; `bilateral` does not.)",
      .signatures = {{Kind::color, Kind::color},
                     {Kind::depth, Kind::depth},
                     {Kind::mask, Kind::mask},
                     {Kind::field, Kind::field}},
      .inputs = {{"mask", {Kind::mask}, "", "Where to blur; everywhere without one"}},
      .parameters =
          {real("sigma", 3, {0.3F, Blur::max_radius / 3.0F}, "Width of the blur").in("px"),
           flag("invert", false, "Blur outside the mask instead")},
      .prepare = prepare_blur,
  };
}

}  // namespace depthscope
