#include <algorithm>

#include "io/dds/listing.h"
#include "io/dds/mailbox.h"
#include "io/live/topic_assembler.h"

namespace depthscope {
namespace dds {
namespace {

using namespace std::chrono_literals;

// One run of a feed, until the publisher of its depth goes.
class Subscriber final : private live::Inbox {
 public:
  // `options` gets the topic of the depth, so that the next run stays with this camera.
  Subscriber(Node& node, const SourceAddress& address, SourceOptions& options, Inbox& inbox)
      : node_(node),
        address_(address),
        options_(options),
        inbox_(inbox),
        lister_(node, address.space, options),
        assembler_(*this, options, live::TopicAssembler::Origin::dds) {}

  void run(const std::stop_token& stop) {
    constexpr auto tick = 100ms;
    for (Clock::time_point due; !stop.stop_requested();) {
      if (const auto letter = mailbox_.take(stop, tick)) receive(letter->to, letter->message);
      if (Clock::now() < due) continue;
      due = Clock::now() + tick;
      if (lister_.update()) relist();
      subscribe();
      explain();
    }
  }

 private:
  using Clock = std::chrono::steady_clock;

  struct Subscription {
    Channel channel;
    ros::Topic topic;
    Clock::time_point news = Clock::now();  // when it began, or was last heard
    bool is_heard = false;
    std::shared_ptr<const Reader> reader;

    [[nodiscard]] bool is_static() const {
      return topic.content == ros::Content::static_transforms;
    }
  };

  void deliver(live::Arrival arrival) override {
    if (!arrival.is_damaged) options_.depth_topic = depth_ = assembler_.depth_topic();
    arrival.place_beside = [frames = frames_, own = arrival.recording.frame_ids["depth"]](
                               const std::string& other) { return frames->between(own, other); };
    inbox_.deliver(std::move(arrival));
  }
  void wait_for(const std::string& reason) override { inbox_.wait_for(reason); }

  void receive(const std::string& name, const Blob& message) {
    const auto found = subscriptions_.find(name);
    if (found == subscriptions_.end()) return;
    found->second.news = Clock::now();
    found->second.is_heard = true;
    assembler_.receive(name, message);
    if (found->second.is_static())
      frames_ = std::make_shared<const ros::FrameTree>(assembler_.frames());
  }

  void relist() {
    const Listing& listing = lister_.listing();
    if (!depth_.empty() && !listing.contains(depth_)) {
      assembler_.flush();
      fail("the publisher of {} has gone", depth_);
    }
    std::erase_if(types_, [&](const auto& declared) {
      const auto found = listing.find(declared.first);
      if (found != listing.end() && found->second[0].type == declared.second) return false;
      assembler_.withdraw(declared.first);
      return true;
    });
    for (const auto& [name, offers] : listing)
      if (types_.try_emplace(name, offers[0].type).second)
        assembler_.declare({name, offers[0].type, "cdr"});
  }

  // A subscriber that asks for more than a publisher offers gets nothing from it.
  [[nodiscard]] Channel channel_for(const std::string& name) const {
    const std::vector<Offer>& offers = lister_.listing().at(name);
    const auto all = [&](bool Channel::* quality) {
      return std::ranges::all_of(offers, [&](const Offer& offer) { return offer.*quality; });
    };
    Channel channel{name, offers[0].type, offers[0].hash, all(&Channel::is_reliable)};
    const ros::Topic topic(name, channel.type, "cdr");
    if (topic.holds_images() && address_.qos != Qos::automatic)
      channel.is_reliable = address_.qos == Qos::reliable;
    if (topic.content == ros::Content::camera_info)
      channel.is_latched = channel.is_reliable && all(&Channel::is_latched);
    // They are sent once, so it is those that are kept that count.
    if (topic.content == ros::Content::static_transforms &&
        std::ranges::any_of(offers, [](const Offer& o) { return o.is_latched && o.is_reliable; }))
      channel.is_latched = channel.is_reliable = true;
    return channel;
  }

  void subscribe() {
    const std::set<std::string> wanted = assembler_.wanted();
    std::erase_if(subscriptions_, [&](const auto& entry) {
      return !wanted.contains(entry.first) || entry.second.channel != channel_for(entry.first);
    });
    // Static transforms come first, so that the first frame has its cameras in place.
    for (const std::string& name : wanted)
      if (name.ends_with("tf_static")) subscribe_to(name);
    const bool awaits_places =
        depth_.empty() && std::ranges::any_of(subscriptions_, [](const auto& entry) {
          const Subscription& one = entry.second;
          return one.is_static() && !one.is_heard && Clock::now() - one.news < 1s;
        });
    if (!awaits_places)
      for (const std::string& name : wanted) subscribe_to(name);
  }

  void subscribe_to(const std::string& name) {
    if (subscriptions_.contains(name)) return;
    const Channel channel = channel_for(name);
    Subscription subscription{channel, {name, channel.type, "cdr"}};
    const size_t most = subscription.topic.holds_images() ? 16 : 256;
    subscription.reader = node_.subscribe(channel, [this, name, most](Blob message) {
      mailbox_.post({name, std::move(message)}, most);
    });
    subscriptions_.emplace(name, std::move(subscription));
  }

  [[nodiscard]] std::string absence() const {
    const Environment& environment = node_.environment();
    return fmt::format(
        "no camera is publishing {}in domain {}; check that its driver runs with the same "
        "ROS_DOMAIN_ID{}, and not on rmw_zenoh",
        address_.space.empty() ? "" : fmt::format("under {} ", address_.space), environment.domain,
        environment.limit.empty() ? "" : fmt::format(", within reach of {}", environment.limit));
  }

  // Empty while it is well.
  [[nodiscard]] static std::string trouble_with(const Subscription& one) {
    const std::string& name = one.channel.topic;
    const bool is_silent = Clock::now() - one.news > 2s;
    if (const std::string policy = one.reader->refused_policy();
        !policy.empty() && (is_silent || !one.is_heard))
      return fmt::format(
          "a publisher of {} has a QoS whose {} does not match, so it is not heard; {}", name,
          policy,
          policy == "reliability" && !one.is_static()
              ? "it is best effort, so leave out qos=reliable"
              : "give it ROS 2's usual QoS for such a topic");
    const bool should_flow = one.topic.holds_images() ||
                             (one.topic.content == ros::Content::camera_info && !one.is_heard);
    if (!is_silent || !should_flow) return {};
    return fmt::format(
        "{} is advertised but {}; check that the camera is streaming{}", name,
        one.is_heard ? "has fallen silent" : "silent",
        one.topic.holds_images() ? ", and that net.core.rmem_max has room for an image" : "");
  }

  void explain() {
    const bool has_images = std::ranges::any_of(types_, [](const auto& entry) {
      return ros::Topic(entry.first, entry.second, "cdr").holds_images();
    });
    if (!has_images) return wait_for(absence());
    if (!assembler_.problem().empty()) return wait_for(assembler_.problem());
    for (const auto& [name, subscription] : subscriptions_) {
      const std::string trouble = trouble_with(subscription);
      if (name != assembler_.depth_topic()) {
        if (!trouble.empty()) inbox_.tell(trouble);
      } else if (!trouble.empty()) {
        wait_for(trouble);
      } else if (!subscription.is_heard && depth_.empty()) {
        wait_for(fmt::format("waits for the first image of {}", name));
      }
    }
  }

  Node& node_;
  const SourceAddress& address_;
  SourceOptions& options_;
  Inbox& inbox_;
  Lister lister_;
  live::TopicAssembler assembler_;
  std::map<std::string, std::string> types_;  // of the topics declared
  std::string depth_;                         // the topic of the frames delivered
  std::shared_ptr<const ros::FrameTree> frames_ = std::make_shared<const ros::FrameTree>();
  Mailbox<std::string> mailbox_;
  std::map<std::string, Subscription> subscriptions_;  // last, since they post to the mailbox
};

}  // namespace
}  // namespace dds

live::Feed live::ros2_feed(std::string_view address, const SourceOptions& options) {
  const dds::SourceAddress source = dds::parse_source_address(address);
  const auto chosen = std::make_shared<SourceOptions>(options);
  if (!source.depth_topic.empty()) chosen->depth_topic = source.depth_topic;
  if (!source.color_topic.empty()) chosen->color_topic = source.color_topic;
  return [node = dds::Node::join(), source, chosen](Inbox& inbox, const std::stop_token& stop) {
    dds::Subscriber(*node, source, *chosen, inbox).run(stop);
  };
}

}  // namespace depthscope
