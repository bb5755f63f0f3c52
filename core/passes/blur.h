#pragma once

#include "core/passes/masks.h"

namespace depthscope {

// Colour and masks are blurred in 16-bit fixed point: levels times 64, and weights times 32768.
// Pixels off the image count as 0, and tables 0 and 1 give each column's and each row's boost, the
// share that must be added to make up for them. Depth and fields are blurred as floats, beside a
// second sum of the weights of the pixels present.
struct Blur {
  static constexpr int max_radius = 96;
  static constexpr int fraction_bits = 6, full = 255 << fraction_bits;
  // Table 0 has a boost for each channel of each column, and is padded to this many columns.
  static constexpr int column_padding = 512;

  // Its radius is below the image's side, so that over half of the weight is always present.
  struct Axis {
    int radius = 0;
    int16_t fixed_weights[max_radius + 2] = {};
    float weights[max_radius + 1] = {};
  };

  Axis across, down;
  Mixing mixing;

  [[nodiscard]] DS_PIXEL static int times(int value, int weight) {
    return (value * weight + 0x4000) >> 15;
  }
  [[nodiscard]] DS_PIXEL static int boosted(int sum, int boost) {
    return lesser(sum + times(sum, boost), int{full});
  }
  [[nodiscard]] DS_PIXEL static uint8_t mix(uint8_t in, int blurred, int level) {
    const int own = in << fraction_bits;
    const int mixed = own + times(blurred - own, level * 257 >> 1);
    return static_cast<uint8_t>((mixed + (1 << fraction_bits) / 2) >> fraction_bits);
  }
};

}  // namespace depthscope
