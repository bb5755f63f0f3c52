#include "io/ros/bag_poses.h"

#include <unordered_map>

#include "io/ros/rig_frames.h"

namespace depthscope::ros {
namespace {

constexpr int64_t ms_ns = 1'000'000;

// A damaged message is a gap like any other.
void each_transform(const BagTopic& topic, size_t index,
                    const std::function<void(const Transform&)>& use) {
  try {
    const Blob message = topic.read(index);
    for (const Transform& transform : parse_transforms(message.bytes, topic.wire)) use(transform);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
  }
}

// In the unit of Store::cost_of_peek, when messages are read in order.
size_t cost_of_reading(const BagTopic& topic, size_t index) {
  constexpr size_t small_read = size_t{4} << 10;
  const Message &message = topic.messages[index],
                &previous = topic.messages[index - (index > 0 ? 1 : 0)];
  const bool is_unpacked =
      index > 0 && previous.store == message.store && previous.chunk == message.chunk;
  return small_read + (is_unpacked ? 0 : message.store->cost_of_chunk(message));
}

bool is_costly(const BagTopic& topic) {
  constexpr size_t budget = size_t{32} << 20;
  size_t cost = 0;
  for (size_t i = 0; i < topic.messages.size() && cost <= budget; ++i)
    cost += cost_of_reading(topic, i);
  return cost > budget;
}

void add_links(const BagTopic& topic, size_t index, FrameTree& frames) {
  each_transform(topic, index, [&](const Transform& transform) { frames.add_moving(transform); });
}

// Near the end, even a publisher that is slow to start is running. A look at the middle, long
// enough for links that come once a second, follows only where that gave no route.
void sample_links(const BagTopic& topic, std::string_view frame, FrameTree& frames) {
  constexpr int64_t short_look_ns = 210 * ms_ns, long_look_ns = 1100 * ms_ns;
  constexpr size_t cheap = size_t{8} << 20, most_messages = 4096;
  const std::vector<Message>& all = topic.messages;
  for (const bool is_first : {true, false}) {
    const int64_t wanted_ns = all[all.size() * (is_first ? 15 : 8) / 16].logged_ns;
    const size_t first =
        topic.count_until(std::min(wanted_ns, all.back().logged_ns - long_look_ns) - 1);
    std::optional<Route> route;
    size_t cost = 0;
    for (size_t i = first; i < std::min(all.size(), first + most_messages); ++i) {
      cost += cost_of_reading(topic, i);
      const bool may_stop = cost > cheap && (is_first || route);
      if (all[i].logged_ns - all[first].logged_ns > (may_stop ? short_look_ns : long_look_ns))
        break;
      add_links(topic, i, frames);
      route = frames.route_from(frame);
      if (route && route->ends_in_map()) break;
    }
    if (route) return;
  }
}

// The links of one route, from the messages around each frame. A message is read once. What was
// read before never changes a result.
class RouteReader {
 public:
  RouteReader(const BagTopic& topic, Route route) : topic_(topic), route_(std::move(route)) {}

  std::optional<Pose> at(int64_t logged_ns, int64_t stamp_ns) {
    return route_.pose([&](const Link& link) { return link_at(link, logged_ns, stamp_ns); });
  }

 private:
  using Samples = std::vector<std::pair<const Link*, StampedPose>>;

  const Samples& samples_in(size_t message) {
    std::unique_lock lock(mutex_);
    if (const auto found = read_.find(message); found != read_.end()) return found->second;
    lock.unlock();
    Samples samples;
    each_transform(topic_, message, [&](const Transform& transform) {
      for (const Link& link : route_.links)
        if (link.child == transform.child && link.parent == transform.parent)
          samples.emplace_back(&link, transform.to_parent);
    });
    lock.lock();
    return read_.try_emplace(message, std::move(samples)).first->second;
  }

  std::optional<Pose> link_at(const Link& link, int64_t logged_ns, int64_t stamp_ns) {
    // Without an earlier sample only one of this very stamp helps, which a tracker sends soon.
    constexpr int64_t tracker_delay_ns = 500 * ms_ns, never_a_gap_ns = 250 * ms_ns;
    const std::vector<Message>& all = topic_.messages;
    size_t begin = topic_.count_until(logged_ns), end = begin;
    std::vector<StampedPose> near;
    std::optional<int64_t> before, after;  // the nearest stamps so far
    const auto take = [&](size_t message) {
      for (const auto& [of, sample] : samples_in(message)) {
        if (of != &link) continue;
        near.push_back(sample);
        const int64_t at = sample.stamp_ns;
        if (at <= stamp_ns) before = std::max(before.value_or(at), at);
        if (at >= stamp_ns) after = std::min(after.value_or(at), at);
      }
    };
    const auto has_earlier = [&] {
      return begin > 0 && logged_ns - all[begin - 1].logged_ns <= transform_reach_ns;
    };
    const auto has_later = [&] {
      return end < all.size() &&
             all[end].logged_ns - logged_ns <= (before ? transform_reach_ns : tracker_delay_ns);
    };
    while (!before && has_earlier()) take(--begin);
    while (!after && has_later()) take(end++);
    if (before && after && *after - *before > never_a_gap_ns) {
      while (has_earlier()) take(--begin);
      while (has_later()) take(end++);
    }
    return interpolate(std::move(near), stamp_ns);
  }

  const BagTopic& topic_;
  const Route route_;
  std::mutex mutex_;
  std::unordered_map<size_t, Samples> read_;  // by message
};

// We write a frame's pose, if it has one, just before its images and with its stamp.
std::optional<Pose> own_rig_pose(const BagTopic& topic, const BagTopic& depth, size_t image) {
  const auto place = [](const Message& message) {
    return std::pair(message.chunk, message.offset);
  };
  const Message& frame = depth.messages[image];
  const auto after = std::ranges::lower_bound(topic.messages, place(frame), {}, place);
  if (after == topic.messages.begin() || after[-1].logged_ns != frame.logged_ns ||
      (image > 0 && place(after[-1]) < place(depth.messages[image - 1])))
    return std::nullopt;
  std::optional<Pose> pose;
  each_transform(topic, after - topic.messages.begin() - 1,
                 [&](const Transform& transform) { pose = rig_pose_in(transform); });
  return pose;
}

}  // namespace

std::optional<std::string> use_transforms(Recording& recording, const std::shared_ptr<Bag>& bag,
                                          const BagTopic& depth, std::string_view frame_id,
                                          const BagTopic* moving, FrameTree frames) {
  if (moving != nullptr && moving->is_ours() && depth.is_ours()) {
    recording.poses_origin = moving->name;
    recording.poses_are_costly = is_costly(*moving);
    recording.world_pose = [bag, moving, &depth, place = noted_pose(depth).value_or(Pose{})](
                               size_t image, int64_t) {
      const std::optional<Pose> rig = own_rig_pose(*moving, depth, image);
      return rig ? std::optional(*rig * place) : std::nullopt;
    };
    return std::nullopt;
  }
  if (moving != nullptr && moving->is_ours()) moving = nullptr;  // it is not in order of time
  const bool costly = moving != nullptr && is_costly(*moving);
  if (costly) sample_links(*moving, frame_id, frames);
  for (size_t i = 0; moving != nullptr && !costly && i < moving->messages.size(); ++i)
    add_links(*moving, i, frames);
  std::optional<Route> route = frames.route_from(frame_id);
  if (!route) return frames.unjoined_warning(frame_id);
  recording.poses_origin = route->origin(moving);
  if (route->is_static()) {
    recording.world_pose = [pose = route->pose({})](size_t, int64_t) { return pose; };
    return std::nullopt;
  }
  recording.poses_are_costly = costly;
  recording.world_pose = [bag, &depth,
                          reader = std::make_shared<RouteReader>(*moving, std::move(*route))](
                             size_t image, int64_t stamp_ns) {
    return reader->at(depth.messages[image].logged_ns, stamp_ns);
  };
  return std::nullopt;
}

}  // namespace depthscope::ros
