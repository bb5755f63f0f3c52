#pragma once

#include <deque>

#include "io/recording.h"
#include "io/ros/frame_tree.h"

namespace depthscope::live {

// The transforms of a ROS source as they come, and the poses that they give.
class RecentPoses {
 public:
  // A message of /tf or /tf_static. Throws Error for a damaged one.
  void receive(Bytes message, const ros::Topic& topic);
  [[nodiscard]] const ros::FrameTree& frames() const { return frames_; }

  // Whether a transform that is about due could give this image a pose, or a better fixed frame.
  [[nodiscard]] bool are_awaited(const ros::Header& depth) const;
  // Gives a frame its pose. `moving` is /tf, or null. The first to get one settles the fixed
  // frame, so that all are in one world.
  void place(Recording& recording, const ros::Topic& topic, const ros::Header& depth,
             const ros::Topic* moving);

 private:
  struct OwnPose {
    int64_t stamp_ns;
    Pose pose;  // rig to world
  };
  using Samples = std::deque<StampedPose>;  // by stamp
  void remember(const ros::Transform& transform);
  [[nodiscard]] const Samples* samples_of(const ros::Link& link) const;

  ros::FrameTree frames_;
  std::map<std::pair<std::string, std::string>, Samples> links_;  // by child and parent
  std::optional<OwnPose> own_;  // the rig's, in a stream that depthscope wrote
  std::string fixed_frame_;
  std::optional<int64_t> first_stamp_ns_;  // of the frames placed
};

}  // namespace depthscope::live
