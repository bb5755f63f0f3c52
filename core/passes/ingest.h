#pragma once

#include "core/raw_view.h"

namespace depthscope {

// RawFormat::invalid as a sample, or 0 when no sample of that type equals it.
template <class T>
T invalid_sample(const RawFormat& format) {
  if constexpr (T(0.5) != 0) {
    return static_cast<T>(format.invalid);
  } else {
    if (!(format.invalid > 0 && format.invalid <= INT32_MAX)) return 0;
    const auto sample = static_cast<T>(static_cast<int32_t>(format.invalid));
    return sample == format.invalid ? sample : 0;
  }
}

// Renderers mark the sky with FLT_MAX or the like, which would overflow in any geometry.
inline constexpr float farthest_m = 1e9F;

// Zero, negatives, NaN and what is farther than that are all "no reading".
DS_PIXEL float as_reading(float metres) {
  return metres > 0 && metres <= farthest_m ? metres : 0.0F;
}

template <class T>
DS_PIXEL float ingest_depth(T raw, T invalid, float metres_per_unit) {
  return raw == invalid ? 0.0F : as_reading(static_cast<float>(raw) * metres_per_unit);
}

// Keeps the sums and squares of later passes finite.
inline constexpr float largest_field = 1e9F;

// A field is its stored values, unscaled, but for NaN and what is larger than that.
template <class T>
DS_PIXEL float ingest_field(T raw) {
  const auto value = static_cast<float>(raw);
  return value >= -largest_field && value <= largest_field ? value : 0.0F;
}

DS_PIXEL uint8_t ingest_level(uint8_t level) { return level; }
DS_PIXEL uint8_t ingest_level(uint16_t level) { return static_cast<uint8_t>(level / 257); }

template <class T>
DS_PIXEL Rgba ingest_color(const T* pixel, Channels channels) {
  const uint8_t first = ingest_level(pixel[0]);
  if (channels == Channels::grey) return {first, first, first, 255};
  const uint8_t green = ingest_level(pixel[1]), third = ingest_level(pixel[2]);
  const bool red_first = channels == Channels::rgb || channels == Channels::rgba;
  return red_first ? Rgba{first, green, third, 255} : Rgba{third, green, first, 255};
}

}  // namespace depthscope
