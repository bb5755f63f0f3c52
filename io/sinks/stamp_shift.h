#pragma once

#include "io/sink.h"

namespace depthscope::ros {

// ROS has no time before 0. Where a source has, all stamps move by one amount, which is the same
// for any part of a recording.
class StampShift {
 public:
  explicit StampShift(const Rig& rig);

  // With the earliest stamp of the first moment, since a live source tells of none before that.
  void start_at(int64_t stamp_ns);
  int64_t apply(int64_t stamp_ns);
  [[nodiscard]] std::vector<std::string> warnings(const std::string& file) const;

 private:
  int64_t shift_ns_ = 0;
  bool has_clamped_ = false;
};

}  // namespace depthscope::ros
