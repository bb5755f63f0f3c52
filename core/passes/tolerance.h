#pragma once

#include "core/portable.h"

namespace depthscope {

// How far apart two readings may be and still lie on one surface.
struct Tolerance {
  // Keeps squares and sums of limits finite.
  static constexpr float cap_m = 1000;

  float at_1_m;
  int growth;  // the power of distance that it grows with

  [[nodiscard]] DS_PIXEL float at(float depth) const {
    return lesser(at_1_m * (growth >= 1 ? depth : 1) * (growth == 2 ? depth : 1), float{cap_m});
  }
};

}  // namespace depthscope
