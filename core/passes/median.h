#pragma once

#include "core/call.h"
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

void compute_median(const auto& loops, const Call& call) {
  const auto in = call.in[0].as<const float>();
  if (call.parameters<Median>().radius == 1) return loops.each_pixel(MedianWindow<1>{}, in);
  loops.each_pixel(MedianWindow<2>{}, in);
}

}  // namespace depthscope
