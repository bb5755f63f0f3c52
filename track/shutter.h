#pragma once

#include "track/twist.h"

namespace depthscope::track {

// How long a camera takes from its top row to its bottom one, which shears the picture while it
// turns. No recording states it, so it is learned.
class Shutter {
 public:
  [[nodiscard]] float readout_s() const { return readout_s_; }
  // One frame suggests a change of `pull` / `weight`.
  void learn(double pull, double weight) {
    weight_ += weight;
    readout_s_ = clamped(readout_s_ + static_cast<float>(pull / weight_), -longest_s, +longest_s);
  }

 private:
  static constexpr float longest_s = 0.04F;

  float readout_s_ = 0;
  double weight_ = 1e6;  // of the belief that it takes no time
};

struct Shutters {
  Shutter depth, color;
};

// How far a point moves from the middle row's time to its own row's, for each second of readout.
inline Vec3 swept(Vec3 point, const Twist& velocity, const Camera& camera) {
  const float row = (point.y / point.z * camera.fy + camera.cy) / camera.size.height - 0.5F;
  return (velocity.shift + cross(velocity.turn, point)) * row;
}

}  // namespace depthscope::track
