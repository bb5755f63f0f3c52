#pragma once

#include "core/passes/masks.h"

namespace depthscope {

struct SelfMask {
  float threshold = 0;

  [[nodiscard]] DS_PIXEL uint8_t apply(float value) const { return mask_level(value > threshold); }
  [[nodiscard]] DS_PIXEL uint8_t apply(Rgba color) const {
    return apply(greater(greater(color.r, color.g), color.b));
  }
};

}  // namespace depthscope
