#pragma once

#include <array>
#include <optional>

#include "core/length.h"

namespace depthscope {

// The points p with dot(normal, p) == offset_m.
struct FlatPlane {
  Vec3 normal;
  float offset_m = 0;

  // Above 0 on the side that the normal points to.
  [[nodiscard]] float distance_to(Vec3 point) const { return dot(normal, point) - offset_m; }
};

struct PlaneFit {
  FlatPlane plane;   // its normal points away from the origin
  double rms_m = 0;  // of the points' distances from it
};

// Least squares, with distances taken at right angles to the plane. It keeps no points.
class PlaneFitter {
 public:
  void add(Vec3 point);
  // None when the points lie on one line.
  [[nodiscard]] std::optional<PlaneFit> fit() const;

 private:
  std::array<double, 3> origin_{};  // the first point: sums about it lose less to rounding
  double count_ = 0;
  std::array<double, 3> sums_{};
  std::array<std::array<double, 3>, 3> products_{};
};

}  // namespace depthscope
