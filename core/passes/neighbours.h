#pragma once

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

}  // namespace depthscope
