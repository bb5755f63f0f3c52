#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/camera.h"

namespace depthscope {

// A pose as files and ROS hold it.
struct StampedPose {
  int64_t stamp_ns = 0;
  std::array<double, 3> translation{};
  std::array<double, 4> rotation{0, 0, 0, 1};  // a quaternion: x, y, z, w

  // The quaternion is normalised, so it must not be zero.
  [[nodiscard]] Pose pose() const;
};
StampedPose stamped(const Pose& pose, int64_t stamp_ns);

// Poses at a rate of their own.
class Trajectory {
 public:
  // In any order. A sample that holds NaN says that the pose was lost there. A gap is a step of
  // over a quarter of a second and over 2.5 usual steps, or any of over `longest_step_ns`.
  explicit Trajectory(std::vector<StampedPose> samples, int64_t longest_step_ns = INT64_MAX);

  // Between the two samples around it. Before the first, after the last and in a gap there is none,
  // unless a sample is within a millisecond.
  [[nodiscard]] std::optional<Pose> at(int64_t stamp_ns) const;
  // By stamp.
  [[nodiscard]] const std::vector<StampedPose>& samples() const { return samples_; }

 private:
  std::vector<StampedPose> samples_;
  int64_t longest_gap_ns_ = 0;
};

}  // namespace depthscope
