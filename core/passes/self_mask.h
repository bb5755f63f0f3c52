#pragma once

#include "core/call.h"
#include "core/passes/masks.h"
#include "core/passes/with_pixels.h"

namespace depthscope {

struct SelfMask {
  float threshold = 0;

  [[nodiscard]] DS_PIXEL uint8_t apply(float value) const { return mask_level(value > threshold); }
  [[nodiscard]] DS_PIXEL uint8_t apply(Rgba color) const {
    return apply(greater(greater(color.r, color.g), color.b));
  }
};

void compute_self_mask(const auto& loops, const Call& call) {
  with_pixels(call.in[0], [&](auto in) { loops.map_pixels(call.parameters<SelfMask>(), in); });
}

}  // namespace depthscope
