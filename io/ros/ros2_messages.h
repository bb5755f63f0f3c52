#pragma once

#include "io/ros/wire.h"
#include "io/sink.h"

// The ROS 2 messages that depthscope writes, in little-endian CDR. No stamp may be negative.
namespace depthscope::ros {

struct MessageType {
  std::string_view name;
  std::string definition;  // in the `ros2msg` form, with the types that it uses
};

MessageType image_type();
MessageType camera_info_type();
MessageType transforms_type();

// A plane other than a tensor. `alpha`, if present, goes into colour.
std::string image_message(const Header& header, const PlaneView& plane, const PlaneView& alpha);
// Depth as 16UC1 millimetres, or a field as mono16; nothing when that would lose anything.
std::optional<std::string> whole_number_message(const Header& header, const PlaneView& plane);
std::string camera_info_message(const Header& header, const Camera& camera);

struct FrameLink {
  std::string parent, child;
  Pose to_parent;
};
std::string transforms_message(int64_t stamp_ns, std::span<const FrameLink> links);
std::string pose_message(const Header& header, const Pose& pose);
// `points` are as cloud_points() gives them.
std::string cloud_message(const Header& header, std::string points, bool has_color);

// A node that has a DDS participant to itself.
struct NodeEntities {
  using Gid = std::array<uint8_t, 16>;
  Gid participant;
  std::string name;  // with its namespace
  std::vector<Gid> readers, writers;
};
// For ros_discovery_info, with each Gid padded to `gid_bytes`.
std::string node_entities_message(const NodeEntities& node, size_t gid_bytes);

}  // namespace depthscope::ros
