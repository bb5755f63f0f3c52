#pragma once

#include "core/plane.h"

namespace depthscope {

struct Decimate {
  static constexpr int max_factor = 16;
  static constexpr int max_samples = 4;

  int factor;

  // How many of a block's columns, and of its rows, depth looks at.
  [[nodiscard]] DS_PIXEL int samples() const { return lesser(factor, int{max_samples}); }
  [[nodiscard]] DS_PIXEL int sample_offset(int sample) const {
    return (2 * sample + 1) * factor / (2 * samples());
  }
  // The column or row at `offset` in a block, on a side of `length` pixels.
  [[nodiscard]] DS_PIXEL int source(int block, int offset, int length) const {
    return lesser(block * factor + offset, length - 1);
  }
};

}  // namespace depthscope
