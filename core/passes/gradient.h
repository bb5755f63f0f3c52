#pragma once

#include <cmath>

#include "core/call.h"
#include "core/passes/masks.h"

namespace depthscope {

struct Gradient {
  [[nodiscard]] DS_PIXEL float apply(float from, float to, int level = 255) const {
    const float part = fabsf(from), total = part + fabsf(to);
    return total > 0 && is_inside(level) ? part / total : 0;
  }
};

void compute_gradient(const auto& loops, const Call& call) {
  const auto from = call.in[0].as<const float>(), to = call.in[1].as<const float>();
  if (!call.in[2]) return loops.map_pixels(Gradient{}, from, to);
  loops.map_pixels(Gradient{}, from, to, call.in[2].as<const uint8_t>());
}

}  // namespace depthscope
