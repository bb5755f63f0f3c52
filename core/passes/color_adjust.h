#pragma once

#include "core/call.h"
#include "core/camera.h"

namespace depthscope {

// floor(value + 0.5), clamped to a byte.
DS_PIXEL uint8_t round_to_level(float value) {
  return static_cast<uint8_t>(static_cast<int>(clamped(value + 0.5F, 0.0F, 255.0F)));
}

struct ColorAdjust {
  Vec3 scale{1, 1, 1};
  Vec3 offset;

  [[nodiscard]] DS_PIXEL Rgba apply(Rgba color) const {
    return {round_to_level((color.r + offset.x) * scale.x),
            round_to_level((color.g + offset.y) * scale.y),
            round_to_level((color.b + offset.z) * scale.z), 255};
  }
};

void compute_color_adjust(const auto& loops, const Call& call) {
  loops.map_pixels(call.parameters<ColorAdjust>(), call.in[0].as<const Rgba>());
}

}  // namespace depthscope
