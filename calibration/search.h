#pragma once

#include "calibration/landmarks.h"

namespace depthscope::calibration {

// One place, as two cameras have it.
struct PointPair {
  Vec3 from, to;
};

// The motion that takes each `from` nearest to its `to`. None for fewer than three, or when the
// first three lie on one line.
std::optional<Pose> pose_from_points(std::span<const PointPair> pairs);

// How far apart two motions put a scene at this distance, as a share of that distance.
float displacement(const Pose& a, const Pose& b, float depth_m);
// Whether those are clearly different places.
bool are_distinct(const Pose& a, const Pose& b, float depth_m);

// The few motions that most matches of traits agree on, best first.
std::vector<Pose> likely_poses(std::span<const Landmark> from, std::span<const Landmark> to,
                               float spacing_m, float depth_m);

}  // namespace depthscope::calibration
