#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/camera.h"

namespace depthscope::render {

// Where a rig has been, in no more than a few hundred evenly spaced stops.
class CameraPath {
 public:
  struct Stop {
    Pose pose;                 // rig to world
    bool follows_gap = false;  // the way from the stop before is not all known
  };

  CameraPath() = default;
  // Of a recording. It asks only about as many frames as it keeps.
  CameraPath(int64_t frames, const std::function<std::optional<Pose>(int64_t)>& pose_of);

  // Frames up to the last that it has heard of are passed over.
  void extend(int64_t frame, const std::optional<Pose>& pose);
  // With the first pose and the last.
  [[nodiscard]] const std::vector<Stop>& stops() const { return stops_; }

 private:
  void add(const std::optional<Pose>& pose);
  void drop_every_other();

  std::vector<Stop> stops_;
  int64_t next_frame_ = 0, poses_ = 0, poses_per_stop_ = 1;
  bool is_in_gap_ = false;
};

}  // namespace depthscope::render
