#include "render/color_map.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "core/camera.h"

namespace depthscope::render {
namespace {

// Polynomial fits, highest power first: Ruofei Du's to Anton Mikhailov's Turbo, and Matt Zucker's
// to Stéfan van der Walt and Nathaniel Smith's viridis.
constexpr std::array<Vec3, 6> turbo_fit{{{59.28638F, 2.82957F, 27.34825F},
                                         {-152.94239F, 4.27730F, -89.90311F},
                                         {132.13108F, -14.18503F, 110.36277F},
                                         {-42.66032F, 4.84297F, -60.58205F},
                                         {4.61539F, 2.19419F, 12.64195F},
                                         {0.13572F, 0.09140F, 0.10667F}}};
constexpr std::array<Vec3, 7> viridis_fit{{{-5.43546F, 4.64585F, 26.31244F},
                                           {4.77638F, -13.74515F, -65.35303F},
                                           {6.22827F, 14.17993F, 56.69055F},
                                           {-4.63423F, -5.79910F, -19.33244F},
                                           {-0.33086F, 0.21485F, 0.09510F},
                                           {0.10509F, 1.40461F, 1.38459F},
                                           {0.27773F, 0.00541F, 0.33410F}}};

Rgba to_levels(Vec3 color) {
  const auto level = [](float value) {
    return static_cast<uint8_t>(std::lround(std::clamp(value, 0.0F, 1.0F) * 255));
  };
  return {level(color.x), level(color.y), level(color.z), 255};
}

Rgba evaluate(std::span<const Vec3> fit, float x) {
  Vec3 color;
  for (const Vec3 coefficient : fit) color = color * x + coefficient;
  return to_levels(color);
}

Rgba blend(Vec3 from, Vec3 to, float share) { return to_levels(from + (to - from) * share); }

// Without its darkest ends, which could pass for holes.
Rgba turbo(float along) { return evaluate(turbo_fit, std::lerp(0.9F, 0.08F, along)); }

// In steps from one quantile to the next.
float rank_of(float metres, const Quantiles& quantiles) {
  const auto above = std::ranges::upper_bound(quantiles, metres) - quantiles.begin();
  if (above == 0) return 0;
  if (above == std::ssize(quantiles)) return above - 1;
  return above - (quantiles[above] - metres) / (quantiles[above] - quantiles[above - 1]);
}

float equalise(float along, const Quantiles& quantiles, Range range) {
  const float low = rank_of(range.low, quantiles), high = rank_of(range.high, quantiles);
  if (high == low) return along;
  return (rank_of(std::lerp(range.low, range.high, along), quantiles) - low) / (high - low);
}

}  // namespace

Rgba depth_color(float along, const Palette& palette, Range range) {
  along = std::clamp(along, 0.0F, 1.0F);
  switch (palette.map) {
    case ColorMap::viridis: return evaluate(viridis_fit, 1 - along);
    case ColorMap::grey: return blend({1, 1, 1}, {0.16F, 0.16F, 0.16F}, along);
    case ColorMap::equalised: return turbo(equalise(along, palette.quantiles, range));
    default: return turbo(along);
  }
}

Rgba missing_color(ColorMap map) {
  return map == ColorMap::grey ? Rgba{120, 16, 32, 255} : Rgba{0, 0, 0, 255};
}

Rgba signed_color(float along) {
  const float strength = std::abs(2 * along - 1);
  return along < 0.5F ? blend({0.62F, 0.82F, 1}, {0.07F, 0.2F, 0.6F}, strength)
                      : blend({1, 0.84F, 0.58F}, {0.55F, 0.19F, 0.04F}, strength);
}

Rgba brightness_color(float along) { return blend({}, {1, 1, 1}, std::sqrt(along)); }

Rgba difference_color(float along) {
  return blend({0.17F, 0.17F, 0.18F}, along < 0.5F ? Vec3{0.2F, 0.65F, 1} : Vec3{1, 0.6F, 0.12F},
               std::abs(2 * along - 1));
}

float round_step(float limit) {
  const double power = std::pow(10.0, std::floor(std::log10(static_cast<double>(limit))));
  const double leading = limit / power;
  return static_cast<float>(power * (leading >= 5 ? 5 : leading >= 2 ? 2 : 1));
}

}  // namespace depthscope::render
