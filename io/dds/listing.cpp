#include "io/dds/listing.h"

#include <algorithm>
#include <set>

#include "core/text.h"
#include "io/ros/topic.h"
#include "io/support/lines.h"

namespace depthscope::dds {
namespace {

using namespace std::chrono_literals;

bool is_depth(const Offer& offer) {
  const ros::Topic topic(offer.topic, offer.type, "cdr");
  return ros::choose_topics(std::array{&topic}, {}).depth != nullptr;
}

// "/left" of "/left/aligned_depth_to_color/image_raw".
std::string camera_space_of(std::string_view depth_topic) {
  std::string space;
  for (const std::string_view part : split(depth_topic, "/")) {
    const std::string word = lower_case(part);
    if (contains(word, "depth") && !contains(word, "depth_cam") && !contains(word, "depthscope"))
      break;
    space += fmt::format("/{}", part);
  }
  return space == depth_topic ? space.substr(0, space.rfind('/')) : space;
}

// A namespace within another holds what was made from that camera's images.
std::vector<std::string> camera_spaces(const Listing& listing) {
  std::set<std::string> spaces;
  for (const auto& [name, offers] : listing)
    if (is_depth(offers[0])) spaces.insert(camera_space_of(name));
  std::vector<std::string> outermost;
  for (const std::string& space : spaces)
    if (std::ranges::none_of(outermost, [&](const auto& outer) { return is_within(space, outer); }))
      outermost.push_back(space);
  return outermost;
}

}  // namespace

Lister::Lister(const Node& node, std::string space, const SourceOptions& options)
    : node_(node), space_(std::move(space)), options_(options) {}

Listing Lister::list() const {
  const auto is_named = [&](const Offer& offer) {
    return std::ranges::any_of(
        std::array{"depth", "color", "infrared", "confidence"}, [&](const char* stream) {
          const std::string_view name = trim(ros::named_topic(options_, stream), "/");
          // With its CameraInfo, which is beside it, or above it where it is compressed.
          const std::string_view own = trim(offer.topic, "/");
          if (name.empty() || file_name_of(own) != "camera_info") return name == own;
          return name.starts_with(own.substr(0, own.rfind('/') + 1));
        });
  };
  std::vector<Offer> offers = node_.offers();
  std::erase_if(offers, [&](const Offer& offer) {
    const ros::Content content = ros::Topic(offer.topic, offer.type, "cdr").content;
    if (content == ros::Content::static_transforms || content == ros::Content::moving_transforms)
      return false;
    return content == ros::Content::unused || node_.publishes(offer.topic) ||
           !(is_within(offer.topic, space_) || is_named(offer));
  });
  // Another depthscope's output is taken when it is asked for, or is all that there is. Two filters
  // would otherwise feed each other.
  if (std::ranges::any_of(
          offers, [](const Offer& offer) { return !offer.is_depthscope && is_depth(offer); }))
    std::erase_if(offers, [&](const Offer& offer) {
      return offer.is_depthscope && !offer.type.starts_with("tf2_msgs/") && !is_named(offer);
    });
  Listing listing;
  for (Offer& offer : offers) {
    std::vector<Offer>& alike = listing[offer.topic];
    if (alike.empty() || alike[0].type == offer.type) alike.push_back(std::move(offer));
  }
  return listing;
}

bool Lister::update() {
  constexpr auto quiet = 400ms, longest = 1500ms;
  const Clock::time_point now = Clock::now();
  if (Listing listing = list(); listing != latest_) {
    if (latest_ == settled_) first_change_ = now;
    last_change_ = now;
    latest_ = std::move(listing);
  }
  if (latest_ == settled_ || (now - last_change_ < quiet && now - first_change_ < longest))
    return false;
  settled_ = latest_;
  return true;
}

std::vector<std::string> ros2_cameras(const std::string& address, const SourceOptions& options) {
  const SourceAddress source = in_file(address, [&] { return parse_source_address(address); });
  if (!(source.depth_topic + source.color_topic + options.depth_topic + options.color_topic)
           .empty())
    return {address};
  const std::shared_ptr<Node> node = in_file(label_of(address), Node::join);
  Lister lister(*node, source.space, options);
  // All of the time, since one driver may answer a second later than another.
  const auto end = std::chrono::steady_clock::now() + 2s;
  for (; std::chrono::steady_clock::now() < end; std::this_thread::sleep_for(25ms)) lister.update();
  std::vector<std::string> spaces = camera_spaces(lister.listing());
  if (spaces.size() < 2) return {address};
  const char* qos = source.qos == Qos::automatic ? ""
                    : source.qos == Qos::sensor  ? ",qos=sensor"
                                                 : ",qos=reliable";
  for (std::string& space : spaces) space = fmt::format("ros2:{}{}", space, qos);
  return spaces;
}

}  // namespace depthscope::dds
