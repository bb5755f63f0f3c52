#include "io/live/recent_poses.h"

#include <utility>

#include "io/live/feed.h"
#include "io/ros/rig_frames.h"

namespace depthscope::live {
namespace {

constexpr size_t max_moving_links = 1024, max_link_samples = 1024;
// A link that is further behind is slow or has stopped, and frames do not wait for it.
constexpr int64_t transform_patience_ns = 250'000'000;

}  // namespace

void RecentPoses::receive(Bytes message, const ros::Topic& topic) {
  if (topic.content == ros::Content::static_transforms) return frames_.add_static(message, topic);
  for (const ros::Transform& transform : ros::parse_transforms(message, topic.wire)) {
    if (topic.is_ours())
      own_ = {transform.to_parent.stamp_ns, ros::rig_pose_in(transform)};
    else
      remember(transform);
  }
}

void RecentPoses::remember(const ros::Transform& transform) {
  const std::pair key(std::string(transform.child), std::string(transform.parent));
  if (links_.size() == max_moving_links && !links_.contains(key)) return;
  frames_.add_moving(transform);
  Samples& samples = links_[key];
  const int64_t stamp_ns = transform.to_parent.stamp_ns;
  // Time starts again when a simulation is reset or a bag loops.
  if (!samples.empty() && samples.back().stamp_ns - stamp_ns > ros::ns_per_second) samples.clear();
  const auto place = std::ranges::lower_bound(samples, stamp_ns, {}, &StampedPose::stamp_ns);
  if (place != samples.end() && place->stamp_ns == stamp_ns) return;
  samples.insert(place, transform.to_parent);
  while (samples.size() > max_link_samples ||
         samples.back().stamp_ns - samples.front().stamp_ns > 2 * ros::transform_reach_ns)
    samples.pop_front();
}

const RecentPoses::Samples* RecentPoses::samples_of(const ros::Link& link) const {
  const auto found = links_.find({link.child, link.parent});
  return found == links_.end() ? nullptr : &found->second;
}

bool RecentPoses::are_awaited(const ros::Header& depth) const {
  const std::optional<ros::Route> route = frames_.route_from(depth.frame_id, fixed_frame_);
  if (!route) return !first_stamp_ns_;
  if (fixed_frame_.empty() && !route->ends_in_map() && !first_stamp_ns_) return true;
  return std::ranges::any_of(route->links, [&](const ros::Link& link) {
    const Samples* samples = link.fixed ? nullptr : samples_of(link);
    const int64_t behind_ns = samples == nullptr ? 0 : depth.stamp_ns - samples->back().stamp_ns;
    return behind_ns > 0 && behind_ns <= transform_patience_ns;
  });
}

void RecentPoses::place(Recording& recording, const ros::Topic& topic, const ros::Header& depth,
                        const ros::Topic* moving) {
  first_stamp_ns_ = first_stamp_ns_.value_or(depth.stamp_ns);
  if (moving != nullptr && moving->is_ours()) {
    const std::optional<OwnPose> rig = std::exchange(own_, std::nullopt);
    std::optional<Pose> pose;
    if (rig && rig->stamp_ns == depth.stamp_ns)
      pose = rig->pose * ros::noted_pose(topic).value_or(Pose{});
    return set_pose(recording, pose, moving->name);
  }
  const std::optional<ros::Route> route = frames_.route_from(depth.frame_id, fixed_frame_);
  if (!route) {
    // Not at first, when a publisher may just not have been heard yet.
    if (std::abs(depth.stamp_ns - *first_stamp_ns_) > ros::transform_reach_ns)
      if (const auto warning = frames_.unjoined_warning(depth.frame_id))
        recording.warnings.push_back(*warning);
    return;
  }
  const std::optional<Pose> pose = route->pose([&](const ros::Link& link) {
    const Samples& samples = *samples_of(link);
    return ros::interpolate({samples.begin(), samples.end()}, depth.stamp_ns);
  });
  if (pose) fixed_frame_ = route->fixed_frame();
  set_pose(recording, pose, route->origin(moving));
}

}  // namespace depthscope::live
