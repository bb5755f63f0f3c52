#pragma once

#include "core/passes/ingest.h"

namespace depthscope {

struct ScaleOffset {
  float scale = 1;
  float offset_m = 0;

  [[nodiscard]] DS_PIXEL float apply(float depth) const {
    return depth > 0 ? as_reading(depth * scale + offset_m) : 0.0F;
  }
};

}  // namespace depthscope
