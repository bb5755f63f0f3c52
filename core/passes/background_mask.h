#pragma once

#include <cmath>

#include "core/passes/masks.h"
#include "core/passes/tolerance.h"
#include "core/plane.h"

namespace depthscope {

// With a saved scene, table 0 is its depth in padded rows. Otherwise the history holds a Learned
// for each pixel: [0] depth, [1] votes, [2] frames.
struct BackgroundMask {
  struct Learned {
    float depth;
    uint8_t votes;
    uint8_t frames;
  };

  Tolerance tolerance;
  int frames;
  bool keep_unknown;

  // Boyer and Moore's majority vote, so that neither a passer-by nor a wild reading is learned.
  [[nodiscard]] DS_PIXEL Learned learn(Learned known, float depth) const {
    if (known.frames >= frames) return known;
    ++known.frames;
    if (depth == 0) return known;
    if (known.votes == 0) return {depth, 1, known.frames};
    if (fabsf(depth - known.depth) <= tolerance.at(known.depth)) {
      known.depth += (depth - known.depth) / ++known.votes;
    } else {
      --known.votes;
    }
    return known;
  }

  [[nodiscard]] DS_PIXEL uint8_t classify(float depth, float background) const {
    const bool is_new =
        background > 0 ? background - depth > tolerance.at(background) : keep_unknown;
    return mask_level(depth > 0 && is_new);
  }
};

}  // namespace depthscope
