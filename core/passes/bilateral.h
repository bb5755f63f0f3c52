#pragma once

#include "core/call.h"
#include "core/passes/neighbours.h"
#include "core/passes/tolerance.h"

namespace depthscope {

struct Bilateral {
  static constexpr int max_radius = 16;
  static constexpr float most_apart = 3 * 255;

  int radius;
  float spatial[max_radius + 1];  // by distance in pixels
  Tolerance tolerance;
  float color_limit;

  [[nodiscard]] DS_PIXEL static float apart(Rgba a, Rgba b) { return color_distance(a, b); }
  [[nodiscard]] DS_PIXEL static float apart(float a, float b) {
    return most_apart * contrast(a, b);
  }

  // One sweep, along (dx, dy). A limit of at most half the reading gives holes no weight.
  template <class Guide>
  [[nodiscard]] DS_PIXEL float at(int x, int y, const View<const float>& in,
                                  const View<const Guide>& guide, int dx, int dy) const {
    const float depth = in.at(x, y), limit = lesser(tolerance.at(depth), depth * 0.5F);
    const float reach = limit * limit;
    float total = guide.data != nullptr ? reach * color_limit : reach, sum = 0;
    for (int k = 1; k <= radius; ++k) {
      for (int side = -k; side <= k; side += 2 * k) {
        const int column = x + side * dx, row = y + side * dy;
        if (!in.contains(column, row)) continue;
        const float step = in.at(column, row) - depth;
        float weight = greater(reach - step * step, 0.0F) * spatial[k];
        if (guide.data != nullptr)
          weight *= greater(color_limit - apart(guide.at(column, row), guide.at(x, y)), 0.0F);
        total += weight;
        sum += weight * step;
      }
    }
    return total > 0 ? depth + sum / total : depth;
  }
};

void compute_bilateral(const auto& loops, const Call& call) {
  const auto& pass = call.parameters<Bilateral>();
  const auto sweep_twice = [&](auto guide) {
    const auto across = loops.scratch_pixels(pass, call.in[0].as<const float>(), guide, 1, 0);
    loops.each_pixel(pass, across, guide, 0, 1);
  };
  if (call.in[1].kind == Kind::field) return sweep_twice(call.in[1].as<const float>());
  sweep_twice(call.in[1].as<const Rgba>());
}

}  // namespace depthscope
