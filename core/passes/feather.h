#pragma once

#include "core/call.h"
#include "core/passes/color_adjust.h"

namespace depthscope {

struct Feather {
  float shift = 0;
  float levels_per_unit = 0;
  float flat_beyond = 0;  // a field this far from 0, or farther, gives 0 or 255

  [[nodiscard]] DS_PIXEL uint8_t apply(float field) const {
    return round_to_level(127.5F + (field - shift) * levels_per_unit);
  }
};

void compute_feather(const auto& loops, const Call& call) {
  loops.map_pixels(call.parameters<Feather>(), call.in[0].as<const float>());
}

}  // namespace depthscope
