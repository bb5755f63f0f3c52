#pragma once

#include "io/ros/frame_tree.h"

// The frames of reference in a recording that depthscope writes:
//   map -> rig_link -> world_optical -> a frame for each camera
namespace depthscope::ros {

inline constexpr std::string_view map_frame = "map";              // the world of the poses
inline constexpr std::string_view upright_frame = "rig_link";     // x forward, y left, z up
inline constexpr std::string_view rig_frame = "world_optical";    // x right, y down, z forward
inline constexpr std::string_view upright_world_frame = "world";  // above a map that is not upright

// REP 103's optical axes, in upright ones.
inline constexpr Pose optical_to_upright{{0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {}};

// Rig to world, from a transform of our /tf. Earlier releases moved `rig_frame` itself.
inline Pose rig_pose_in(const Transform& transform) {
  const Pose pose = transform.to_parent.pose();
  return transform.child == upright_frame ? pose * optical_to_upright : pose;
}

}  // namespace depthscope::ros
