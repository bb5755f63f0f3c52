#pragma once

#include "render/stage.h"

namespace depthscope::render {

// The frames that a flight is drawn over.
struct FlightSpan {
  int64_t first = 0, end = 1;
};

// The way that the eye of a 3D view takes through a recording.
struct Flight {
  struct Key {
    int64_t frame = 0;
    Vec3 eye, target;  // apart
  };

  std::vector<Key> keys;            // in rising order of frame
  Vec3 up{0, -1, 0};                // the horizon stays square to it
  float turn_degrees = 0;           // circled to the right over the span, on top of the keys
  std::optional<FixedTo> fixed_to;  // whose coordinates the keys are in, where that is known

  // In place of any at that frame. The first key's orbit says which way is up.
  void set_key(int64_t frame, const Orbit& orbit);
  // It passes through each key without overshooting, and rests before the first and after the
  // last. With no keys it starts from `unkeyed`.
  [[nodiscard]] Orbit at(int64_t frame, FlightSpan span, const Orbit& unkeyed = {}) const;
  // How long it takes around a frozen frame: from the first key to the last, else six seconds.
  [[nodiscard]] FlightSpan own_span(double fps) const;
};

}  // namespace depthscope::render
