#pragma once

#include <array>

#include "core/selection/cells.h"

namespace depthscope::selection {

// Which colours have been seen on what is kept, and which on what is dropped.
class Palette {
 public:
  void clear() { counts_ = {}; }
  // A negative weight is for what is dropped.
  void add(Tone tone, float weight) { counts_[weight > 0 ? 0 : 1][bin(tone)] += std::abs(weight); }
  // After the last add().
  void spread();
  // From -1, only ever dropped, to 1.
  [[nodiscard]] float lean(Tone tone) const;

 private:
  static constexpr int steps = 20;
  using Counts = std::array<float, size_t{steps} * steps * steps>;

  static int bin(Tone tone);

  std::array<Counts, 2> counts_{};
};

}  // namespace depthscope::selection
