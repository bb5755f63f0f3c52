#pragma once

#include <cmath>

#include "core/passes/tolerance.h"

namespace depthscope {

struct Components {
  enum class Keep { largest, central, all };

  static constexpr int central_weight = 8;

  Keep keep;
  int min_area;
  Tolerance tolerance;

  // What a stretch of a row adds to its piece's claim to be the one that is kept.
  [[nodiscard]] DS_PIXEL int score(int left, int end, int width) const {
    const int in_middle = greater(lesser(end, width - width / 3) - greater(left, width / 3), 0);
    return end - left + (keep == Keep::central ? (central_weight - 1) * in_middle : 0);
  }

  // Whether two inside neighbours with these depths belong together.
  [[nodiscard]] DS_PIXEL bool joins(float a, float b) const {
    const float near = lesser(a, b);
    return near > 0 ? fabsf(a - b) <= tolerance.at(near) : a == b;
  }
};

}  // namespace depthscope
