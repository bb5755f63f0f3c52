#pragma once

#include "core/passes/masks.h"

namespace depthscope {

struct RangeMask {
  float near_m = 0;
  float far_m = 0;

  [[nodiscard]] DS_PIXEL uint8_t apply(float depth) const {
    return mask_level(depth > 0 && depth >= near_m && depth <= far_m);
  }
};

}  // namespace depthscope
