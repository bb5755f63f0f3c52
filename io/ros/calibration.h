#pragma once

#include "io/recording.h"
#include "io/ros/frame_tree.h"

namespace depthscope::ros {

struct CameraInfo {
  std::string topic, frame_id;
  int64_t stamp_ns = 0;
  std::optional<Camera> raw, rectified;  // absent for an uncalibrated camera
  std::string unknown_lens;              // the distortion model, where it is not one of ours
};

CameraInfo parse_camera_info(Bytes message, const Topic& topic);
// The rectified camera for a topic that is named so, else the raw one.
std::optional<Camera> lens_for(const Topic& images, const CameraInfo& info);

// What is known about an image topic.
struct Stream {
  Topic topic;
  std::string frame_id;
  std::optional<CameraInfo> info;
};

struct Streams {
  Stream depth;
  std::map<std::string, Stream> others;  // as in Recording

  // The stream whose CameraInfo describes the depth.
  [[nodiscard]] const Stream& with_depth_lens() const;
};

// Sets the cameras of the tracks, and the pose. Returns warnings, which do not name the source.
std::vector<std::string> calibrate(Recording& recording, const Streams& streams,
                                   const FrameTree& frames);

}  // namespace depthscope::ros
