#include "render/color_map.h"

#include <algorithm>
#include <cmath>

#include "core/camera.h"

namespace depthscope::render {
namespace {

Rgba to_levels(Vec3 color) {
  const auto level = [](float value) {
    return static_cast<uint8_t>(std::lround(std::clamp(value, 0.0F, 1.0F) * 255));
  };
  return {level(color.x), level(color.y), level(color.z), 255};
}

}  // namespace

Rgba depth_color(float along) {
  // Ruofei Du's polynomial fit to Anton Mikhailov's Turbo map, highest power first.
  constexpr std::array<Vec3, 6> coefficients{{{59.28638F, 2.82957F, 27.34825F},
                                              {-152.94239F, 4.27730F, -89.90311F},
                                              {132.13108F, -14.18503F, 110.36277F},
                                              {-42.66032F, 4.84297F, -60.58205F},
                                              {4.61539F, 2.19419F, 12.64195F},
                                              {0.13572F, 0.09140F, 0.10667F}}};
  const float x = std::lerp(0.9F, 0.08F, along);
  Vec3 color;
  for (const Vec3 coefficient : coefficients) color = color * x + coefficient;
  return to_levels(color);
}

Rgba signed_color(float along) {
  const bool is_below = along < 0.5F;
  const Vec3 pale = is_below ? Vec3{0.62F, 0.82F, 1} : Vec3{1, 0.84F, 0.58F};
  const Vec3 deep = is_below ? Vec3{0.07F, 0.2F, 0.6F} : Vec3{0.55F, 0.19F, 0.04F};
  return to_levels(pale + (deep - pale) * std::abs(2 * along - 1));
}

FixedImage make_color_table(const Device& device, ColorMap map) {
  constexpr int width = 1024;
  std::array<Rgba, width> colors{};
  for (int x = 0; x < width; ++x) colors[x] = map((x + 0.5F) / width);
  return {device, {width, 1}, VK_FORMAT_R8G8B8A8_UNORM, std::as_bytes(std::span(colors))};
}

float round_step(float limit) {
  const double power = std::pow(10.0, std::floor(std::log10(static_cast<double>(limit))));
  const double leading = limit / power;
  return static_cast<float>(power * (leading >= 5 ? 5 : leading >= 2 ? 2 : 1));
}

}  // namespace depthscope::render
