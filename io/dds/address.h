#pragma once

#include <string>
#include <string_view>

// What follows "ros2:": a namespace, then settings, with commas between.
namespace depthscope::dds {

bool is_ros2_address(std::string_view address);
// For the start of a message, where a colon follows: a bare "ros2:" loses its own.
std::string label_of(const std::string& address);

enum class Qos {
  automatic,  // the surest that every publisher offers
  reliable,
  sensor,   // best effort
  latched,  // reliable, and the last message is kept for those who join later
};

struct SourceAddress {
  std::string space;  // "/left"; empty for all topics
  std::string depth_topic, color_topic;
  Qos qos = Qos::automatic;
};

struct OutputAddress {
  std::string space = "/depthscope";
  Qos qos = Qos::reliable;
  bool has_cloud = false, has_pose = false;
};

// These throw Error, not naming the address.
SourceAddress parse_source_address(std::string_view address);
OutputAddress parse_output_address(std::string_view address);

// Whether ROS 2 allows it as the full name of a topic or a namespace.
bool is_full_name(std::string_view name);
bool is_within(std::string_view name, std::string_view space);

}  // namespace depthscope::dds
