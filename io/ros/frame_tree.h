#pragma once

#include <functional>

#include "io/poses/trajectory.h"
#include "io/ros/wire.h"

namespace depthscope::ros {

// Where one frame of reference was in another. The names point into the message.
struct Transform {
  std::string_view parent, child;
  StampedPose to_parent;
};

// Those of a TFMessage that are rigid motions. Throws Error for a damaged message.
std::vector<Transform> parse_transforms(Bytes message, Wire wire);

// Samples this near to a stamp are enough to tell a slow link from one with a gap.
inline constexpr int64_t transform_reach_ns = 3 * ns_per_second;
// One link, from its samples around the stamp.
std::optional<Pose> interpolate(std::vector<StampedPose> samples, int64_t stamp_ns);

struct Link {
  std::string child, parent;
  std::optional<Pose> fixed;  // to the parent; none for a link of /tf
};

// The links from a camera's frame of reference up to one that stands still.
struct Route {
  std::vector<Link> links;

  [[nodiscard]] const std::string& fixed_frame() const { return links.back().parent; }
  [[nodiscard]] bool is_static() const;
  // Whether no frame that turns up later could be a better one to end in.
  [[nodiscard]] bool ends_in_map() const;
  // For Recording::poses_origin.
  [[nodiscard]] std::string origin(const Topic* moving) const;
  // Camera to world, given each link of /tf. None unless they all are known.
  [[nodiscard]] std::optional<Pose> pose(
      const std::function<std::optional<Pose>(const Link&)>& moving) const;
};

// How named frames of reference are joined.
class FrameTree {
 public:
  // A TFMessage of /tf_static, or the Transform of a RealSense stream.
  void add_static(Bytes message, const Topic& topic);
  void add_moving(const Transform& transform);

  // What takes points from one frame to the other, if static transforms connect them.
  [[nodiscard]] std::optional<Pose> between(std::string_view from, std::string_view to) const;
  // Up to `fixed_frame` if one is given. Else up to `map`, `odom` or `world`, or failing those to
  // the root, where something on the way has been seen to move.
  [[nodiscard]] std::optional<Route> route_from(std::string_view frame,
                                                std::string_view fixed_frame = {}) const;
  // For a frame that has no route, where /tf has a fixed frame all the same.
  [[nodiscard]] std::optional<std::string> unjoined_warning(std::string_view frame) const;

 private:
  struct Parent {
    std::string name;
    Pose to_parent;  // of a moving link, the first
    bool has_moved = false;
  };
  [[nodiscard]] Parent to_root(std::string_view frame) const;

  std::map<std::string, Parent, std::less<>> static_, moving_;  // by child
};

// The first three rows of a 4x4 matrix in the metadata of a channel that depthscope wrote.
std::optional<Pose> noted_pose(const Topic& topic);

}  // namespace depthscope::ros
