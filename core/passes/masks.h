#pragma once

#include "core/plane.h"

namespace depthscope {

DS_PIXEL bool is_inside(int level) { return level >= 128; }
DS_PIXEL uint8_t mask_level(bool inside) { return inside ? 255 : 0; }

DS_PIXEL float between(float from, float to, float share) { return from + share * (to - from); }

// How much of a pass's change each pixel takes: all of it, unless the pass is given a mask.
struct Mixing {
  int flip = 0;  // 255 inverts the mask

  [[nodiscard]] DS_PIXEL int level(View<const uint8_t> mask, int x, int y) const {
    return mask.data == nullptr ? 255 : mask.at(x, y) ^ flip;
  }
  [[nodiscard]] DS_PIXEL static float mix(float in, float changed, int level) {
    return level == 0 ? in : level == 255 ? changed : between(in, changed, level * (1.0F / 255));
  }
};

}  // namespace depthscope
