#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "io/source.h"

namespace depthscope::ros {

// How messages are serialised.
enum class Wire { ros1, cdr };

enum class Content {
  unused,
  image,
  compressed_image,
  foxglove_video,
  ffmpeg_packet,
  camera_info,
  static_transforms,
  moving_transforms,
  realsense_transform,
  realsense_unit,
  realsense_frame_notes,  // of a depth stream
  orbbec_facts,
};

// Keys in the metadata of the channels that depthscope writes. All but the first are for images.
inline constexpr const char* version_key = "depthscope.version";
inline constexpr const char* camera_key = "depthscope.camera";  // in a rig only
inline constexpr const char* place_key = "depthscope.place";    // the camera's, from 0
inline constexpr const char* plane_key = "depthscope.plane";
inline constexpr const char* kind_key = "depthscope.kind";
inline constexpr const char* pose_key = "depthscope.pose";  // exact, which a quaternion is not
inline constexpr const char* assumed_key = "depthscope.assumed";

struct Topic {
  Topic() = default;
  // `type` is "sensor_msgs/Image" or "sensor_msgs/msg/Image"; `serialisation` "ros1" or "cdr".
  Topic(std::string_view topic_name, std::string_view type, std::string_view serialisation);

  [[nodiscard]] bool holds_images() const {
    return content == Content::image || content == Content::compressed_image ||
           content == Content::foxglove_video || content == Content::ffmpeg_packet;
  }
  // Empty when the key is absent.
  [[nodiscard]] std::string_view note(const char* key) const;
  [[nodiscard]] bool is_ours() const { return !note(version_key).empty(); }

  std::string name;
  Content content = Content::unused;
  Wire wire = Wire::cdr;
  bool is_text = false;  // a String in the place of a typed message: see RealSenseText
  std::map<std::string, std::string> metadata;
  std::string encoding;  // of its images; empty until one has been seen
};

using Topics = std::span<const Topic* const>;

// The topics that make up one camera.
struct TopicChoice {
  const Topic* depth = nullptr;
  std::map<std::string, const Topic*> others;  // by stream
  const Topic* poses = nullptr;                // its robot's /tf, unless the options give poses
  std::string problem;                         // why there is no depth, or a named topic is absent
  std::vector<std::string> warnings;           // about other candidates
};

// The topics that the options name, else the likeliest.
TopicChoice choose_topics(Topics topics, const SourceOptions& options);
// The topic that the options name for a stream; empty where they name none.
std::string_view named_topic(const SourceOptions& options, std::string_view stream);
// The CameraInfo topic that ROS's or RealSense's naming puts with an image topic, or null.
const Topic* camera_info_for(const Topic& image, Topics topics);

// Of a RealSense SDK topic, its stream ("/device_0/sensor_0/Depth_0"); else empty.
std::string_view realsense_stream_of(std::string_view topic_name);
// Of an Orbbec SDK image topic, the number of its sensor; else 0.
int orbbec_sensor_of(std::string_view topic_name);
inline constexpr int orbbec_infrared = 1, orbbec_color = 2, orbbec_depth = 3,
                     orbbec_left_infrared = 6, orbbec_right_infrared = 7;

}  // namespace depthscope::ros
