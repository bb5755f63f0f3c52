#pragma once

// Reads pixels from between a plane's own, as floats for each channel.

#include "core/passes/masks.h"
#include "cuda/kernel.cuh"

namespace depthscope::cuda {

template <class Pixel>
struct ChannelValues {
  static constexpr int count = std::is_same_v<Pixel, Rgba> ? 3 : 1;
  float of[count];
};

template <class Pixel>
__device__ __forceinline__ ChannelValues<Pixel> split(Pixel pixel) {
  if constexpr (std::is_same_v<Pixel, Rgba>) {
    return {
        {static_cast<float>(pixel.r), static_cast<float>(pixel.g), static_cast<float>(pixel.b)}};
  } else {
    return {{static_cast<float>(pixel)}};
  }
}

// Two neighbouring columns or rows, and the second one's share.
struct Straddle {
  int first, second;
  float share;
};

template <class Pixel>
__device__ __forceinline__ ChannelValues<Pixel> bilinear(View<const Pixel> plane, Straddle x,
                                                         Straddle y) {
  const auto a = split(plane.at(x.first, y.first)), b = split(plane.at(x.second, y.first));
  const auto c = split(plane.at(x.first, y.second)), d = split(plane.at(x.second, y.second));
  ChannelValues<Pixel> result;
  for (int i = 0; i < ChannelValues<Pixel>::count; ++i)
    result.of[i] =
        between(between(a.of[i], b.of[i], x.share), between(c.of[i], d.of[i], x.share), y.share);
  return result;
}

}  // namespace depthscope::cuda
