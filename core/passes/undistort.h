#pragma once

#include "core/plane.h"

namespace depthscope {

// Tables have a value for each pixel, in padded rows. Table 0: where its source lies in the input,
// in pixels from the start, or -1. Table 1, for colour: how far right of that and how far below,
// in 256ths of a pixel, as the low two bytes.
struct Undistort {
  static constexpr int whole = 256;

  // Reads no neighbour whose weight is 0, since that may be off the picture.
  [[nodiscard]] DS_PIXEL static Rgba interpolate(const Rgba* at, int stride, int fractions) {
    const int across = fractions % whole, down = fractions / whole;
    const int right = lesser(across, 1), below = lesser(down, 1) * stride;
    const Rgba a = at[0], b = at[right], c = at[below], d = at[below + right];
    const auto mix = [&](int top_left, int top_right, int bottom_left, int bottom_right) {
      const int top = top_left * (whole - across) + top_right * across;
      const int bottom = bottom_left * (whole - across) + bottom_right * across;
      return static_cast<uint8_t>((top * (whole - down) + bottom * down + whole * whole / 2) >> 16);
    };
    return {mix(a.r, b.r, c.r, d.r), mix(a.g, b.g, c.g, d.g), mix(a.b, b.b, c.b, d.b), 255};
  }
};

}  // namespace depthscope
