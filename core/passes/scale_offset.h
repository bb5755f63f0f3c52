#pragma once

#include "core/call.h"
#include "core/passes/ingest.h"

namespace depthscope {

struct ScaleOffset {
  float scale = 1;
  float offset_m = 0;

  [[nodiscard]] DS_PIXEL float apply(float depth) const {
    return depth > 0 ? as_reading(depth * scale + offset_m) : 0.0F;
  }
};

void compute_scale_offset(const auto& loops, const Call& call) {
  loops.map_pixels(call.parameters<ScaleOffset>(), call.in[0].as<const float>());
}

}  // namespace depthscope
