#pragma once

#include <cfloat>
#include <cmath>

#include "core/plane.h"

namespace depthscope {

// No reading off the picture.
DS_PIXEL float depth_at(const View<const float>& depth, int x, int y) {
  return depth.contains(x, y) ? depth.at(x, y) : 0;
}

// The sum of the differences in red, green and blue.
DS_PIXEL int color_distance(Rgba a, Rgba b) {
  const auto apart = [](int p, int q) { return p > q ? p - q : q - p; };
  return apart(a.r, b.r) + apart(a.g, b.g) + apart(a.b, b.b);
}

// How far apart two values of a field are, from 0 to 1. It is the same in any unit, so that one
// threshold suits infrared of 8 bits and of 16.
DS_PIXEL float contrast(float a, float b) {
  return fabsf(a - b) / greater(fabsf(a) + fabsf(b), FLT_MIN);
}

}  // namespace depthscope
