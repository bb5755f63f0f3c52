#pragma once

// Reads pixels from between a plane's own, as floats for each channel.

#include <type_traits>

#include "core/passes/color_adjust.h"
#include "core/passes/masks.h"

namespace depthscope {

template <class Pixel>
struct ChannelValues {
  static constexpr int count = std::is_same_v<Pixel, Rgba> ? 3 : 1;
  float of[count];
};

template <class Pixel>
DS_PIXEL ChannelValues<Pixel> channels_of(Pixel pixel) {
  if constexpr (std::is_same_v<Pixel, Rgba>) {
    return {
        {static_cast<float>(pixel.r), static_cast<float>(pixel.g), static_cast<float>(pixel.b)}};
  } else {
    return {{static_cast<float>(pixel)}};
  }
}

DS_PIXEL float joined(ChannelValues<float> values) { return values.of[0]; }
DS_PIXEL uint8_t joined(ChannelValues<uint8_t> values) { return round_to_level(values.of[0]); }
DS_PIXEL Rgba joined(ChannelValues<Rgba> values) {
  return {round_to_level(values.of[0]), round_to_level(values.of[1]), round_to_level(values.of[2]),
          255};
}

// Two neighbouring columns or rows, and the second one's share.
struct Straddle {
  int first, second;
  float share;
};

template <class Pixel>
DS_PIXEL ChannelValues<Pixel> bilinear(View<const Pixel> plane, Straddle x, Straddle y) {
  const auto a = channels_of(plane.at(x.first, y.first)),
             b = channels_of(plane.at(x.second, y.first));
  const auto c = channels_of(plane.at(x.first, y.second)),
             d = channels_of(plane.at(x.second, y.second));
  ChannelValues<Pixel> result;
  for (int i = 0; i < ChannelValues<Pixel>::count; ++i)
    result.of[i] =
        between(between(a.of[i], b.of[i], x.share), between(c.of[i], d.of[i], x.share), y.share);
  return result;
}

}  // namespace depthscope
