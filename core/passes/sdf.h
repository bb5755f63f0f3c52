#pragma once

#include <cmath>

#include "core/passes/feather.h"

namespace depthscope {

struct Sdf {
  // Below this a float holds every squared distance exactly.
  static constexpr int exact_in_float = 1 << 24;

  float max_distance = 1;

  // Whole distances from this one up all give `max_distance`.
  [[nodiscard]] DS_PIXEL int cap() const { return static_cast<int>(ceilf(max_distance)); }
  [[nodiscard]] DS_PIXEL float distance(int squared) const {
    if (squared >= cap() * cap()) return max_distance;
    return lesser(squared < exact_in_float ? sqrtf(static_cast<float>(squared))
                                           : static_cast<float>(sqrt(static_cast<double>(squared))),
                  max_distance);
  }
  // Enough for `feather`, where nothing else reads the field.
  [[nodiscard]] Sdf cut_for(const Feather& feather) const {
    return {lesser(max_distance, feather.flat_beyond)};
  }
};

}  // namespace depthscope
