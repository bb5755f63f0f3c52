#pragma once

#include "io/ros/ros2_messages.h"

namespace depthscope::ros {

// ROS allows only letters, digits and single underscores, and no digit first.
std::string ros_name(std::string_view text);

// The frames of reference that a recording's /tf_static names. Equal cameras share one, and those
// of a ROS source keep their names.
class StaticFrames {
 public:
  StaticFrames();

  // `name` is the first part of its topics.
  void add_camera(const std::string& name, const SourceInfo& source);
  // With the first pose. A world whose origin is a camera has y down, and gets an upright parent.
  void add_world(const Pose& first);
  std::string frame_of(size_t camera, const OutputPlane& plane);
  // Every link, when there is one that has not been taken yet; else none.
  std::span<const FrameLink> take_news();

 private:
  struct Named {
    Camera camera;
    std::string frame;
  };
  struct Member {
    std::string name;
    std::vector<Named> views;
  };

  std::string add_view(Member& member, const Camera& camera, const std::string& stream,
                       std::string own_name);

  std::vector<Member> members_;
  std::vector<FrameLink> links_;
  size_t taken_ = 0;
};

}  // namespace depthscope::ros
