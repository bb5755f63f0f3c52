#include "io/ros/frame_tree.h"

#include <cmath>

#include "core/text.h"
#include "io/ros/realsense_text.h"
#include "io/support/lines.h"

namespace depthscope::ros {
namespace {

constexpr size_t max_frames_of_reference = 4096;
constexpr size_t max_tree_depth = 256;
constexpr double largest_coordinate = 1e9;

Vec3 vec3(double x, double y, double z) {
  constexpr double limit = largest_coordinate;
  if (!(std::abs(x) < limit && std::abs(y) < limit && std::abs(z) < limit))
    fail_damaged("a transform is not finite");
  return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
}

Pose read_transform(MessageReader& fields) {
  const auto [tx, ty, tz, x, y, z, w] = fields.doubles<7>();
  const double norm = x * x + y * y + z * z + w * w, s = norm > 0 ? 2 / norm : 0;
  return {vec3(1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w)),
          vec3(s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w)),
          vec3(s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y)),
          vec3(tx, ty, tz)};
}

Pose transform_from(const RealSenseText& fields) {
  const std::vector<double> r = fields.numbers("rotation", 9), t = fields.numbers("translation", 3);
  // The SDK lists a matrix column by column.
  const Pose pose{vec3(r[0], r[3], r[6]), vec3(r[1], r[4], r[7]), vec3(r[2], r[5], r[8]),
                  vec3(t[0], t[1], t[2])};
  if (!is_rigid(pose)) fail_damaged("a transform scales, shears or mirrors");
  return pose;
}

enum FixedRank { not_fixed, world_rank, odom_rank, map_rank };

// REP 105's names, also as "robot/map" or "camera_odom_frame".
FixedRank fixed_rank(std::string_view frame) {
  const std::string name = lower_case(file_name_of(frame));
  const std::vector<std::string_view> words = split(name, "_");
  const auto has = [&](std::string_view word) { return std::ranges::count(words, word) > 0; };
  return has("map") ? map_rank : has("odom") ? odom_rank : name == "world" ? world_rank : not_fixed;
}

}  // namespace

std::vector<Transform> parse_transforms(Bytes message, Wire wire) {
  std::vector<Transform> transforms;
  MessageReader fields(message, wire);
  for (auto count = fields.read<uint32_t>(); count > 0; --count) {
    const Header header = fields.header();
    const std::string_view child = fields.text();
    const StampedPose pose{header.stamp_ns, fields.doubles<3>(), fields.doubles<4>()};
    const auto [x, y, z, w] = pose.rotation;
    // A tracker that is lost publishes NaN or zeros, which tf2 drops too.
    if (std::abs(x * x + y * y + z * z + w * w - 1) < 0.02 &&
        std::ranges::all_of(pose.translation,
                            [](double part) { return std::abs(part) < largest_coordinate; }))
      transforms.push_back({trim(header.frame_id, "/"), trim(child, "/"), pose});
  }
  return transforms;
}

std::optional<Pose> interpolate(std::vector<StampedPose> samples, int64_t stamp_ns) {
  constexpr int64_t longest_step_ns = 2 * ns_per_second;
  return Trajectory(std::move(samples), longest_step_ns).at(stamp_ns);
}

bool Route::ends_in_map() const { return fixed_rank(fixed_frame()) == map_rank; }

bool Route::is_static() const {
  return std::ranges::all_of(links, [](const Link& link) { return link.fixed.has_value(); });
}

std::string Route::origin(const Topic* moving) const {
  return fmt::format("{}, in the frame '{}'",
                     is_static() || moving == nullptr ? "/tf_static" : moving->name, fixed_frame());
}

std::optional<Pose> Route::pose(
    const std::function<std::optional<Pose>(const Link&)>& moving) const {
  Pose to_world;
  for (const Link& link : links) {
    const std::optional<Pose> step = link.fixed ? link.fixed : moving(link);
    if (!step) return std::nullopt;
    to_world = *step * to_world;
  }
  return to_world;
}

void FrameTree::add_static(Bytes message, const Topic& topic) {
  const auto link = [&](std::string_view child, std::string_view parent, const Pose& to_parent) {
    if (static_.size() < max_frames_of_reference)
      static_[std::string(trim(child, "/"))] = {std::string(trim(parent, "/")), to_parent};
  };
  MessageReader fields(message, topic.wire);
  if (topic.content == Content::realsense_transform) {
    // It takes points from the reference that ends the topic's name to the stream.
    const Pose to_stream =
        topic.is_text ? transform_from(RealSenseText(message, topic.wire)) : read_transform(fields);
    link(realsense_stream_of(topic.name), file_name_of(topic.name), to_stream.inverse());
    return;
  }
  for (auto count = fields.read<uint32_t>(); count > 0; --count) {
    const std::string_view parent = fields.header().frame_id, child = fields.text();
    link(child, parent, read_transform(fields));
  }
}

void FrameTree::add_moving(const Transform& transform) {
  const Parent parent{std::string(transform.parent), transform.to_parent.pose()};
  const auto found = moving_.find(transform.child);
  if (found == moving_.end()) {
    if (moving_.size() < max_frames_of_reference) moving_.emplace(transform.child, parent);
  } else if (found->second.name != parent.name) {
    found->second = parent;
  } else {
    found->second.has_moved |= found->second.to_parent != parent.to_parent;
  }
}

FrameTree::Parent FrameTree::to_root(std::string_view frame) const {
  Parent chain{std::string(frame)};
  for (size_t depth = 0; depth < max_tree_depth; ++depth) {
    const auto found = static_.find(chain.name);
    if (found == static_.end()) break;
    chain = {found->second.name, found->second.to_parent * chain.to_parent};
  }
  return chain;
}

std::optional<Pose> FrameTree::between(std::string_view from, std::string_view to) const {
  const Parent up = to_root(from), down = to_root(to);
  if (up.name != down.name) return std::nullopt;
  // Exactly the identity, so that registered images have equal cameras.
  return up.to_parent == down.to_parent ? Pose{} : down.to_parent.inverse() * up.to_parent;
}

std::optional<Route> FrameTree::route_from(std::string_view frame,
                                           std::string_view fixed_frame) const {
  Route route;
  size_t best_length = 0;
  FixedRank best = not_fixed;
  bool has_moved = false;
  for (std::string_view child = trim(frame, "/");
       moving_.contains(child) || static_.contains(child);) {
    if (route.links.size() == max_tree_depth) return std::nullopt;  // it goes round
    const bool is_moving = moving_.contains(child);
    const Parent& parent = (is_moving ? moving_ : static_).find(child)->second;
    route.links.push_back({std::string(child), parent.name,
                           is_moving ? std::nullopt : std::optional(parent.to_parent)});
    if (!fixed_frame.empty() && parent.name == fixed_frame) return route;
    has_moved |= parent.has_moved;
    if (const FixedRank rank = fixed_rank(parent.name); rank != not_fixed && rank >= best) {
      best = rank;
      best_length = route.links.size();
    }
    child = parent.name;
  }
  // Drivers repeat a camera's own geometry on /tf, which does not show that it stood still.
  if (!fixed_frame.empty() || (best == not_fixed && !has_moved)) return std::nullopt;
  if (best != not_fixed) route.links.resize(best_length);
  return route;
}

std::optional<std::string> FrameTree::unjoined_warning(std::string_view frame) const {
  for (const auto& [child, parent] : moving_)
    if (fixed_rank(parent.name) != not_fixed)
      return fmt::format(
          "no transforms join '{}' to '{}', so frames have no pose; record /tf_static too, or give "
          "--poses",
          frame, parent.name);
  return std::nullopt;
}

std::optional<Pose> noted_pose(const Topic& topic) {
  std::vector<double> m;
  for (const std::string_view word : split(topic.note(pose_key), " "))
    m.push_back(to_number(word).value_or(NAN));
  if (m.size() != 12) return std::nullopt;
  return Pose{vec3(m[0], m[1], m[2]), vec3(m[4], m[5], m[6]), vec3(m[8], m[9], m[10]),
              vec3(m[3], m[7], m[11])};
}

}  // namespace depthscope::ros
