#pragma once

#include <cmath>

#include "core/call.h"
#include "core/passes/masks.h"
#include "core/passes/tolerance.h"

namespace depthscope {

// With a saved scene, table 0 is its depth in padded rows. Otherwise the history holds what has
// been learned: [0] the background's depth, [1] its votes, [2] the frames seen.
struct BackgroundMask {
  Tolerance tolerance;
  int frames;
  bool keep_unknown;

  [[nodiscard]] DS_PIXEL uint8_t apply(float depth, float background) const {
    const bool is_nearer = background - depth > tolerance.at(background);
    return mask_level(depth > 0 && (background > 0 ? is_nearer : keep_unknown));
  }

  // Boyer and Moore's majority vote, so that neither a passer-by nor a wild reading is learned.
  DS_PIXEL uint8_t apply(float depth, float known, int votes, int seen, float& learned,
                         uint8_t& new_votes, uint8_t& new_seen) const {
    const bool is_learning = seen < frames, has_say = is_learning && depth > 0;
    const bool agrees = votes == 0 || fabsf(depth - known) <= tolerance.at(known);
    const float mean = votes == 0 ? depth : known + (depth - known) / (votes + 1);
    learned = has_say && agrees ? mean : known;
    new_votes = votes + (!has_say ? 0 : agrees ? 1 : -1);
    new_seen = seen + (is_learning ? 1 : 0);
    return apply(depth, learned);
  }
};

void compute_background_mask(const auto& loops, const Call& call) {
  const auto& pass = call.parameters<BackgroundMask>();
  const auto in = call.in[0].as<const float>();
  if (!call.after[0])
    return loops.map_pixels(pass, in,
                            View<const float>{call.table<float>(), in.width, in.height, in.stride});
  loops.map_pixels(pass, in, call.before[0].as<const float>(), call.before[1].as<const uint8_t>(),
                   call.before[2].as<const uint8_t>(), call.after[0].as<float>(),
                   call.after[1].as<uint8_t>(), call.after[2].as<uint8_t>());
}

}  // namespace depthscope
