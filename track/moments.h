#pragma once

#include <cmath>

#include "core/portable.h"

namespace depthscope::track {

// How a frame's brightness follows from a keyframe's.
struct Exposure {
  float gain = 1, offset = 0;
};

// Weighted moments of the keyframe's and the frame's brightness.
struct Moments {
  double weight = 0, key = 0, frame = 0, key_squares = 0, frame_squares = 0, products = 0;

  void add(double in_key, double in_frame, double share) {
    weight += share, key += share * in_key, frame += share * in_frame;
    key_squares += share * in_key * in_key, frame_squares += share * in_frame * in_frame;
    products += share * in_key * in_frame;
  }
  [[nodiscard]] double key_variance() const { return (key_squares - key * key / weight) / weight; }
  [[nodiscard]] double frame_variance() const {
    return (frame_squares - frame * frame / weight) / weight;
  }
  // Not so in the dark, or with no marks in view.
  [[nodiscard]] bool have_contrast() const {
    return weight > 0 && lesser(key_variance(), frame_variance()) > 36;
  }
  [[nodiscard]] Exposure exposure() const {
    const double gain = std::sqrt(frame_variance() / key_variance());
    return {static_cast<float>(gain), static_cast<float>((frame - gain * key) / weight)};
  }
  [[nodiscard]] float correlation() const {
    return static_cast<float>((products - key * frame / weight) / weight /
                              std::sqrt(key_variance() * frame_variance()));
  }
};

}  // namespace depthscope::track
