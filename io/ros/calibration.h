#pragma once

#include "io/recording.h"
#include "io/ros/wire.h"

namespace depthscope::ros {

struct CameraInfo {
  std::string topic, frame_id;
  std::optional<Camera> raw, rectified;  // absent for an uncalibrated camera
  std::string unknown_lens;              // the distortion model, where it is not one of ours
};

CameraInfo parse_camera_info(Bytes message, const Topic& topic);

// Static transforms between named frames of reference.
class FrameTree {
 public:
  // A TFMessage, or the Transform of a RealSense stream.
  void add(Bytes message, const Topic& topic);
  // What takes points from one frame to the other, if they are connected.
  [[nodiscard]] std::optional<Pose> between(std::string_view from, std::string_view to) const;

 private:
  struct Link {
    std::string parent;
    Pose to_parent;
  };
  [[nodiscard]] Link to_root(std::string_view frame) const;

  std::map<std::string, Link, std::less<>> links_;
};

// What is known about an image topic.
struct Stream {
  Topic topic;
  std::string frame_id;
  std::optional<CameraInfo> info;
};

struct Streams {
  Stream depth;
  std::optional<Stream> color, mask;
};

// Sets the cameras of the tracks, and the pose. Returns warnings, which do not name the source.
std::vector<std::string> calibrate(Recording& recording, const Streams& streams,
                                   const FrameTree& frames);

}  // namespace depthscope::ros
