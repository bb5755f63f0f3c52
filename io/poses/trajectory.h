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
  // In any order.
  explicit Trajectory(std::vector<StampedPose> samples);

  // A sample within a millisecond, else between the two around it. None before the first, after
  // the last, or in a gap of over a quarter of a second that is also over 2.5 usual steps.
  [[nodiscard]] std::optional<Pose> at(int64_t stamp_ns) const;
  // By stamp.
  [[nodiscard]] const std::vector<StampedPose>& samples() const { return samples_; }

 private:
  std::vector<StampedPose> samples_;
  int64_t longest_gap_ns_ = 0;
};

}  // namespace depthscope
