#pragma once

#include "track/keyframe.h"

namespace depthscope::calibration {

// What one still camera sees, in its depth camera's frame.
struct Sight {
  // The frame is in host memory, and any colour is 8-bit RGB or RGBA.
  explicit Sight(Frame still);

  Frame frame;
  track::Pyramid pyramid;
  track::Keyframe key;
};

// Those of a level's points that lie on a surface which the other camera sees, within `reach` times
// the usual tolerance.
void keep_shared(const Sight& first, const Sight& other, const Pose& to_other, int level,
                 float reach, track::Keyframe::Level& shared);

// How well two cameras' surfaces agree, with one laid over the other.
struct Overlay {
  // Shares of the first one's points: those on the other's surface, and those in front of it, where
  // the other would have seen them.
  float shared = 0, contradicted = 0;
  float residual_m = 0;           // the median distance between the surfaces
  std::optional<float> likeness;  // the correlation of brightness, where there is a pattern
  bool is_firm = false;           // they would part under any motion, unlike on a bare wall
};

Overlay overlay(const Sight& first, const Sight& other, const Pose& to_other);

}  // namespace depthscope::calibration
