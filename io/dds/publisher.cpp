#include "io/dds/publisher.h"

#include <algorithm>
#include <set>
#include <utility>

#include "core/warning.h"
#include "io/dds/address.h"
#include "io/dds/channels.h"
#include "io/dds/outlet.h"
#include "io/ros/rig_frames.h"
#include "io/sinks/cloud.h"
#include "io/sinks/stamp_shift.h"
#include "io/sinks/static_frames.h"

namespace depthscope::dds {
namespace {

// The world of the poses, beside a source whose own /tf is in this domain.
constexpr const char* pose_world_frame = "depthscope_world";
constexpr int64_t moments_between_looks = 30;

// The source's name for where a plane is seen from: that of the stream with its lens, as after an
// alignment, else of one in its place, and among equals its own.
std::string source_frame_of(const SourceInfo& source, const OutputPlane& plane) {
  const std::string own = source.shape.find(plane.name)      ? plane.name
                          : plane.pixels.kind == Kind::color ? "color"
                                                             : "depth";
  const StreamShape& best =
      *std::ranges::max_element(source.shape.streams, {}, [&](const StreamShape& stream) {
        Camera moved = stream.camera;
        moved.to_rig = plane.camera.to_rig;
        return std::tuple(moved == plane.camera, stream.camera.to_rig == plane.camera.to_rig,
                          stream.name == own);
      });
  const auto found = source.frame_ids.find(best.name);
  return found == source.frame_ids.end() ? "" : found->second;
}

class TopicPublisher final : public Publisher {
 public:
  TopicPublisher(const std::string& label, OutputAddress address, const std::shared_ptr<Node>& node,
                 const Rig& rig)
      : label_(label),
        address_(std::move(address)),
        shift_(rig),
        node_(node),
        outlet_(node, label) {
    node->rename(address_.space);
    for (const RigCamera& camera : rig.cameras()) {
      const std::string name = rig.cameras().size() > 1 ? ros::ros_name(camera.name) : "camera";
      members_.push_back(
          {rig.cameras().size() > 1 ? unused_space(address_.space, name) : address_.space,
           camera.source->info()});
      frames_.add_camera(name, camera.source->info());
      has_source_tree_ &= camera.source->info().format == "ros2";
    }
    if (!has_source_tree_) outlet_.advertise(transforms_channel(true));
    if (!address_.has_pose) return;
    outlet_.advertise(transforms_channel(false));
    offer(pose_channel(address_.space + "/pose"));
  }

  void advertise(std::span<const OutputFrame> frames) override {
    for (const OutputFrame& frame : frames) {
      Member& member = members_.at(frame.camera);
      for (const OutputPlane& plane : frame.planes) {
        if (plane.pixels.kind == Kind::tensor)
          fail(
              "{}: the plane '{}' is a tensor, which a ROS image cannot hold; choose with --planes",
              label_, plane.name);
        if (member.planes.contains(plane.name)) continue;
        const std::string space = unused_space(member.space, plane.name);
        offer(image_channel(space + "/image_raw"));
        offer(camera_info_channel(space + "/camera_info"));
        member.planes[plane.name] = {space};
      }
      if (!address_.has_cloud) continue;
      if (main_plane(frame.planes, Kind::depth) == nullptr)
        fail("{}: a cloud is made from a depth plane; add one to --planes", label_);
      offer(cloud_channel(member.space + "/points"));
    }
  }

  void write(const OutputFrame& frame) override { write_together({&frame, 1}); }

  // Transforms go first, so that each image can be placed as it comes.
  void write_together(std::span<const OutputFrame> frames) override {
    if (frames.empty()) return;
    advertise(frames);
    if (moments_++ == 0) shift_.start_at(frames[0].stamp_ns);
    if (!has_rival_ && moments_ % moments_between_looks == 1) look_for_rival();
    if (!has_source_tree_) send_places(frames);
    if (address_.has_pose) send_pose(frames);
    for (const OutputFrame& frame : frames)
      for (const OutputPlane& plane : frame.planes) send_plane(frame, plane);
    if (address_.has_cloud)
      for (const OutputFrame& frame : frames) send_cloud(frame);
  }

  std::vector<std::string> close() override {
    std::vector<std::string> warnings = outlet_.close();
    std::ranges::copy(shift_.warnings(label_), std::back_inserter(warnings));
    return warnings;
  }

 private:
  struct PlaneTopics {
    std::string space;
    Blob last_image;
  };
  struct Member {
    std::string space;
    SourceInfo source;
    std::map<std::string, PlaneTopics> planes;
    std::shared_ptr<const CloudRays> rays;
  };

  // Names that differ only in what ROS does not allow must still be told apart.
  std::string unused_space(const std::string& parent, const std::string& name) {
    std::string space = fmt::format("{}/{}", parent, ros::ros_name(name));
    for (int n = 2; !spaces_.insert(space).second; ++n)
      space = fmt::format("{}/{}", parent, ros::ros_name(fmt::format("{}_{}", name, n)));
    return space;
  }

  // Subscribers would get both streams as one.
  void look_for_rival() {
    for (const Offer& other : node_->offers()) {
      if (!other.topic.starts_with(address_.space + "/") || !node_->publishes(other.topic))
        continue;
      has_rival_ = true;
      return warn(fmt::format(
          "{}: another node publishes {} too; give each its own namespace, as in ros2:/clean",
          label_, other.topic));
    }
  }

  void offer(Channel channel) {
    channel.is_reliable = address_.qos != Qos::sensor;
    channel.is_latched = address_.qos == Qos::latched;
    outlet_.advertise(channel);
  }

  std::string frame_of(size_t camera, const OutputPlane& plane) {
    return has_source_tree_ ? source_frame_of(members_[camera].source, plane)
                            : frames_.frame_of(camera, plane);
  }

  void send_places(std::span<const OutputFrame> frames) {
    for (const OutputFrame& frame : frames) {
      for (const OutputPlane& plane : frame.planes) frames_.frame_of(frame.camera, plane);
      if (address_.has_pose && frame.pose && !std::exchange(has_world_, true))
        frames_.add_world(*frame.pose);
    }
    if (const std::span<const ros::FrameLink> links = frames_.take_news(); !links.empty())
      outlet_.send("/tf_static",
                   padded(ros::transforms_message(shift_.apply(frames[0].stamp_ns), links)));
  }

  // That of the first camera's depth.
  void send_pose(std::span<const OutputFrame> frames) {
    constexpr int64_t patience = 30;
    const auto posed =
        std::ranges::find_if(frames, [](const OutputFrame& one) { return one.pose.has_value(); });
    if (posed == frames.end()) {
      if (!has_sent_pose_ && moments_ == patience)
        warn(label_ + ": the source has no poses to publish; estimate them with --poses track");
      return;
    }
    has_sent_pose_ = true;
    const SourceInfo& first = members_[0].source;
    const Pose camera = *posed->pose * first.shape.depth().to_rig;
    // A frame has one parent, and the source's have theirs, so there the world hangs below.
    const ros::FrameLink link =
        has_source_tree_
            ? ros::FrameLink{first.frame_ids.at("depth"), pose_world_frame, camera.inverse()}
            : ros::FrameLink{std::string(ros::map_frame), std::string(ros::upright_frame),
                             *posed->pose * ros::optical_to_upright.inverse()};
    const ros::Header header{shift_.apply(posed->stamp_ns),
                             has_source_tree_ ? pose_world_frame : ros::map_frame};
    outlet_.send("/tf", padded(ros::transforms_message(header.stamp_ns, {&link, 1})));
    if (const std::string topic = address_.space + "/pose"; outlet_.is_wanted(topic))
      outlet_.send(topic, padded(ros::pose_message(header, camera)));
  }

  void send_plane(const OutputFrame& frame, const OutputPlane& plane) {
    PlaneTopics& topics = members_[frame.camera].planes.at(plane.name);
    const std::string frame_id = frame_of(frame.camera, plane);
    const std::string image_topic = topics.space + "/image_raw";
    const std::string info_topic = topics.space + "/camera_info";
    const ros::Header header{shift_.apply(plane.stamp_ns), frame_id};
    Blob image;
    if (outlet_.is_wanted(image_topic))
      image = padded(ros::image_message(header, plane.pixels, frame.alpha));
    // A slower stream's image goes with several frames.
    const bool is_repeated = plane.pixels.kind != Kind::depth && image.owner &&
                             as_text(image.bytes) == as_text(topics.last_image.bytes);
    topics.last_image = image;
    if (is_repeated) return;
    if (outlet_.is_wanted(info_topic))
      outlet_.send(info_topic, padded(ros::camera_info_message(header, plane.camera)));
    if (image.owner) outlet_.send(image_topic, image);
  }

  void send_cloud(const OutputFrame& frame) {
    Member& member = members_[frame.camera];
    const std::string topic = member.space + "/points";
    if (!outlet_.is_wanted(topic)) return;
    const OutputPlane& depth = *main_plane(frame.planes, Kind::depth);
    const CloudPart part = cloud_part(frame, member.rays);
    const std::string frame_id = frame_of(frame.camera, depth);
    outlet_.send(topic, padded(ros::cloud_message({shift_.apply(depth.stamp_ns), frame_id},
                                                  cloud_points(part), part.color.has_value())));
  }

  std::string label_;
  OutputAddress address_;
  std::vector<Member> members_;
  std::set<std::string> spaces_;
  ros::StaticFrames frames_;
  ros::StampShift shift_;
  bool has_source_tree_ = true;  // the source's own transforms are in this domain
  bool has_world_ = false, has_sent_pose_ = false;
  int64_t moments_ = 0;
  bool has_rival_ = false;
  std::shared_ptr<Node> node_;
  Outlet outlet_;
};

}  // namespace

std::unique_ptr<Publisher> open_publisher(const std::string& address, const Rig& rig) {
  OutputAddress output = in_file(address, [&] { return parse_output_address(address); });
  const std::string label = label_of(address);
  return std::make_unique<TopicPublisher>(label, std::move(output), in_file(label, Node::join),
                                          rig);
}

}  // namespace depthscope::dds
