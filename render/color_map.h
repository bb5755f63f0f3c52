#pragma once

#include <array>

#include "core/parameter.h"
#include "core/plane.h"

// The colours that values are drawn in. A legend made from these matches the picture.
namespace depthscope::render {

// `equalised` is turbo, spread so that each colour covers as many readings as any other.
enum class ColorMap { turbo, viridis, grey, equalised };
inline constexpr std::array color_map_names{"turbo", "viridis", "grey", "equalised"};

// Depths that part the readings into equal shares, from the nearest to the farthest.
using Quantiles = std::array<float, 65>;

struct Palette {
  ColorMap map = ColorMap::turbo;
  Quantiles quantiles{};  // for `equalised`: see DepthSurvey::quantiles
  bool operator==(const Palette&) const = default;
};

// `along` runs from 0 to 1 over the range. Near is warm or bright.
Rgba depth_color(float along, const Palette& palette = {}, Range range = {});
// Where there is no reading. It is hatched as well, and the map has no colour like it.
Rgba missing_color(ColorMap map);
// For fields: blue below the middle and orange above it, palest next to it.
Rgba signed_color(float along);
// For infrared and confidence: grey, by the root, as a display treats measured light.
Rgba brightness_color(float along);
// For differences: dark in the middle, and ever brighter blue below it and orange above it.
Rgba difference_color(float along);
// In a difference of depths, where only the later or only the earlier has a reading.
inline constexpr Rgba gained_color{60, 220, 110, 255}, lost_color{235, 60, 200, 255};

// The largest of 1, 2 and 5 times a power of ten that is at most `limit`, which must be above 0.
float round_step(float limit);

}  // namespace depthscope::render
