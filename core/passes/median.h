#pragma once

#include "core/passes/lower_median.h"
#include "core/passes/neighbours.h"

namespace depthscope {

struct Median {
  int radius;  // 1 or 2
};

template <int Radius>
struct MedianWindow {
  static constexpr int side = 2 * Radius + 1;

  [[nodiscard]] DS_PIXEL float at(int x, int y, const View<const float>& in) const {
    if (in.at(x, y) == 0) return 0;
    float depths[side * side];
    for (int i = 0; i < side * side; ++i)
      depths[i] = depth_at(in, x + i % side - Radius, y + i / side - Radius);
    return lower_median(depths);
  }
};

}  // namespace depthscope
