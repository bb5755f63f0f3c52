#pragma once

#include "core/call.h"
#include "core/passes/masks.h"

namespace depthscope {

struct RangeMask {
  float near_m = 0;
  float far_m = 0;

  [[nodiscard]] DS_PIXEL uint8_t apply(float depth) const {
    return mask_level(depth > 0 && depth >= near_m && depth <= far_m);
  }
};

void compute_range_mask(const auto& loops, const Call& call) {
  loops.map_pixels(call.parameters<RangeMask>(), call.in[0].as<const float>());
}

}  // namespace depthscope
