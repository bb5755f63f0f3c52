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

  template <class T>
  [[nodiscard]] DS_PIXEL uint8_t at(int x, int y, const View<const T>& in) const {
    const T own = in.at(x, y);
    return mask_level(parts(own, in.at(greater(x - 1, 0), y)) ||
                      parts(own, in.at(lesser(x + 1, in.width - 1), y)) ||
                      parts(own, in.at(x, greater(y - 1, 0))) ||
                      parts(own, in.at(x, lesser(y + 1, in.height - 1))));
  }
};

}  // namespace depthscope
