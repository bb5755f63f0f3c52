#pragma once

#include "track/tracker.h"

namespace depthscope {

// Says how a camera moves from frame to frame: by its poses where it has them, else by tracking.
class Odometer {
 public:
  struct State {
    std::optional<Pose> last_pose;
    track::Tracker::State tracker;
  };

  // Unless it `tracks`, it only hands on the frame's pose.
  Motion advance(const Frame& frame, bool tracks);

  State state;

 private:
  std::unique_ptr<track::Tracker> tracker_;  // made when it is first needed
};

}  // namespace depthscope
