#pragma once

#include "core/call.h"
#include "core/passes/masks.h"

namespace depthscope {

struct ApplyMask {
  Rgba background{};
  int flip = 0;  // 255 inverts the mask

  [[nodiscard]] DS_PIXEL float apply(float value, int level) const {
    return is_inside(level ^ flip) ? value : 0;
  }
  [[nodiscard]] DS_PIXEL Rgba apply(Rgba color, int level) const {
    level ^= flip;
    return {over(color.r, background.r, level), over(color.g, background.g, level),
            over(color.b, background.b, level), 255};
  }
  [[nodiscard]] DS_PIXEL static uint8_t over(unsigned front, unsigned back, unsigned level) {
    return static_cast<uint8_t>((front * level + back * (255 - level) + 127) / 255);
  }
};

void compute_apply_mask(const auto& loops, const Call& call) {
  const auto& pass = call.parameters<ApplyMask>();
  const auto mask = call.in[1].as<const uint8_t>();
  if (call.out.kind == Kind::color)
    return loops.map_pixels(pass, call.in[0].as<const Rgba>(), mask);
  loops.map_pixels(pass, call.in[0].as<const float>(), mask);
}

}  // namespace depthscope
