#pragma once

#include "core/call.h"
#include "core/passes/neighbours.h"
#include "core/passes/tolerance.h"

namespace depthscope {

struct FlyingPixels {
  static constexpr int max_radius = 8;

  int radius;
  Tolerance tolerance;

  // Whether `a` and `b` lie beyond `near` and `far`, one each. A hole could be either.
  [[nodiscard]] DS_PIXEL static bool straddle(float a, float b, float near, float far) {
    const float low = lesser(a, b), high = greater(a, b);
    return low == 0 ? high > 0 && (high < near || high > far) : low < near && high > far;
  }

  [[nodiscard]] DS_PIXEL float at(int x, int y, const View<const float>& in) const {
    const float depth = in.at(x, y), limit = tolerance.at(depth);
    for (int k = 1; k <= radius; ++k) {
      const float near = depth - limit * k, far = depth + limit * k;
      if (straddle(depth_at(in, x - k, y), depth_at(in, x + k, y), near, far) ||
          straddle(depth_at(in, x, y - k), depth_at(in, x, y + k), near, far))
        return 0;
    }
    return depth;
  }
};

void compute_flying_pixels(const auto& loops, const Call& call) {
  loops.each_pixel(call.parameters<FlyingPixels>(), call.in[0].as<const float>());
}

}  // namespace depthscope
