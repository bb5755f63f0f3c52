#pragma once

#include "core/passes/masks.h"

namespace depthscope {

struct Edge {
  float jump = 0;
  int marks_holes = 0;

  [[nodiscard]] DS_PIXEL bool parts(uint8_t own, uint8_t neighbour) const {
    return is_inside(own) && !is_inside(neighbour);
  }
  [[nodiscard]] DS_PIXEL bool parts(float own, float neighbour) const {
    return own > 0 && (neighbour > 0 ? neighbour - own > jump * own : marks_holes != 0);
  }
};

}  // namespace depthscope
