#pragma once

#include "core/call.h"
#include "core/passes/blank.h"
#include "core/passes/with_pixels.h"

namespace depthscope {

// Tables have a value for each pixel, in padded rows. Table 0: where its source lies in the input,
// in pixels from the start, or -1. Table 1, for colour: how far right of that and how far below,
// in 256ths of a pixel, as the low two bytes.
struct Undistort {
  static constexpr int whole = 256;

  const int32_t* offsets;
  const int32_t* fractions;

  // Reads no neighbour whose weight is 0, since that may be off the picture.
  [[nodiscard]] DS_PIXEL static Rgba interpolate(const Rgba* at, int stride, int fraction) {
    const int across = fraction % whole, down = fraction / whole;
    const int right = lesser(across, 1), below = lesser(down, 1) * stride;
    const Rgba a = at[0], b = at[right], c = at[below], d = at[below + right];
    const auto mix = [&](int top_left, int top_right, int bottom_left, int bottom_right) {
      const int top = top_left * (whole - across) + top_right * across;
      const int bottom = bottom_left * (whole - across) + bottom_right * across;
      return static_cast<uint8_t>((top * (whole - down) + bottom * down + whole * whole / 2) >> 16);
    };
    return {mix(a.r, b.r, c.r, d.r), mix(a.g, b.g, c.g, d.g), mix(a.b, b.b, c.b, d.b), 255};
  }

  template <class T>
  [[nodiscard]] DS_PIXEL T at(int x, int y, const View<const T>& in) const {
    const int own = y * in.stride + x, offset = offsets[own];
    if (offset < 0) return blank<T>();
    if constexpr (std::is_same_v<T, Rgba>) {
      return interpolate(in.data + offset, in.stride, fractions[own]);
    } else {
      return in.data[offset];
    }
  }
};

void compute_undistort(const auto& loops, const Call& call) {
  const Undistort pass{call.table<int32_t>(0), call.table<int32_t>(1)};
  with_pixels(call.in[0], [&](auto in) { loops.each_pixel(pass, in); });
}

}  // namespace depthscope
