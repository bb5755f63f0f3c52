#pragma once

#include <optional>
#include <span>

#include "track/twist.h"

namespace depthscope::track {

// How a measurement changes with the six numbers of a Twist.
using Slopes = std::array<float, 6>;

// For a measurement that grows as `point` moves along `direction`.
inline Slopes slopes_of(Vec3 point, Vec3 direction) {
  const Vec3 turn = cross(point, direction);
  return {direction.x, direction.y, direction.z, turn.x, turn.y, turn.z};
}

inline float change_of(const Slopes& slopes, const Twist& twist) {
  return dot({slopes[0], slopes[1], slopes[2]}, twist.shift) +
         dot({slopes[3], slopes[4], slopes[5]}, twist.turn);
}

// Weighted least squares for a Twist.
class Equations {
 public:
  void add(const Slopes& slopes, float weight);
  void add(std::span<const Slopes> slopes, const float* residuals, const float* weights);
  void add(const Equations& other, double weight);
  // Column 6 is the right-hand side.
  [[nodiscard]] double at(int row, int column) const {
    return sums_[lesser(row, column)][greater(row, column)];
  }
  [[nodiscard]] double shift_strength() const { return sums_[0][0] + sums_[1][1] + sums_[2][2]; }
  // None unless every motion makes the sum of squares grow.
  [[nodiscard]] std::optional<Twist> solve() const;

 private:
  std::array<std::array<double, 7>, 6> sums_{};  // the upper triangle, then the right-hand side
};

}  // namespace depthscope::track
