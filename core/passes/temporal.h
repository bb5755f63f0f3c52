#pragma once

#include <cmath>

#include "core/plane.h"

namespace depthscope {

// History: [0] the last output; [1] a byte a pixel, the frames for which it has been held. With
// `hold` 0, kernels leave [1] alone.
struct Temporal {
  static constexpr int max_radius = 16;
  static constexpr float fixed_one = 65536;
  // Keeps every window's sum, and every limit times its count, inside an int32_t.
  static constexpr float fixed_cap = 1 << 20;

  int radius;
  float threshold_m;
  int noise_growth;
  float blend;
  bool guard;
  int hold;

  [[nodiscard]] DS_PIXEL static int32_t fix(float metres) {
    return static_cast<int32_t>(lesser(metres * fixed_one, fixed_cap));
  }
  [[nodiscard]] DS_PIXEL static bool both_read(float current, float previous) {
    return current > 0 && previous > 0;
  }
  [[nodiscard]] DS_PIXEL static int32_t change(float current, float previous) {
    return both_read(current, previous) ? fix(fabsf(current - previous)) : 0;
  }
  [[nodiscard]] DS_PIXEL int32_t limit(float current) const {
    const float weight = noise_growth == 0 ? 1 : noise_growth == 1 ? current : current * current;
    return fix(threshold_m * lesser(weight, 3e38F));
  }

  // `change_sum` and `count` are over the window's pixels that have both readings.
  [[nodiscard]] DS_PIXEL float steadied(float current, float previous, int32_t change_sum,
                                        int32_t count) const {
    const int32_t allowed = limit(current);
    // All is worked out before it is needed, or nvcc makes three branches of it for each pixel.
    const int32_t own_change = guard ? change(current, previous) : -1;
    const int32_t room = lesser(allowed * count - change_sum, allowed - own_change);
    const float blended = current + blend * (previous - current);
    return both_read(current, previous) && room > 0 ? blended : current;
  }
  [[nodiscard]] DS_PIXEL bool holds(float current, uint8_t held_before) const {
    return current == 0 && held_before < hold;
  }
  [[nodiscard]] DS_PIXEL uint8_t held_after(float current, uint8_t held_before) const {
    return current == 0 ? static_cast<uint8_t>(lesser(held_before + 1, 255)) : 0;
  }
};

}  // namespace depthscope
