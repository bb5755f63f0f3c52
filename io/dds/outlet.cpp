#include "io/dds/outlet.h"

#include <utility>

#include "core/warning.h"
#include "io/support/lines.h"

namespace depthscope::dds {
namespace {

std::string remedy_for(const std::string& policy) {
  if (policy == "reliability") return "it asks for reliable, so leave out qos=sensor";
  if (policy == "durability") return "it asks for transient local, which qos=latched gives";
  return "leave that policy of the subscriber at its default";
}

}  // namespace

Outlet::Outlet(std::shared_ptr<Node> node, std::string label)
    : node_(std::move(node)),
      label_(std::move(label)),
      sender_([this](const std::stop_token& stop) {
        // What has been posted by the stop still goes.
        while (true) {
          if (const auto letter = mailbox_.take(stop, std::chrono::hours(1)))
            letter->to->write(letter->message);
          else if (stop.stop_requested())
            return;
        }
      }) {}

void Outlet::advertise(const Channel& channel) {
  if (topics_.contains(channel.topic)) return;
  if (!channel.type.starts_with("tf2_msgs/") && node_->subscribes_to(channel.topic))
    fail("{}: {} is the source's own topic; publish in another namespace, as ros2:/clean does",
         label_, channel.topic);
  topics_[channel.topic] = {channel, in_file(label_, [&] { return node_->advertise(channel); })};
}

bool Outlet::is_wanted(const std::string& topic) {
  Advertised& one = topics_.at(topic);
  if (const std::string policy = one.writer->refused_policy();
      std::exchange(one.refused_policy, policy) != policy)
    warn(fmt::format(
        "{}: a subscriber of {} has a QoS whose {} does not match, so it gets nothing; {}", label_,
        topic, policy, remedy_for(policy)));
  return one.channel.is_latched || one.writer->has_readers();
}

void Outlet::send(const std::string& topic, Blob message) {
  constexpr size_t most_waiting = 5;
  dropped_ += mailbox_.post({topics_.at(topic).writer.get(), std::move(message)}, most_waiting);
}

std::vector<std::string> Outlet::close() {
  sender_ = {};
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(1);
  for (const auto& [name, topic] : topics_)
    topic.writer->wait_for_readers(end - std::chrono::steady_clock::now());
  if (dropped_ == 0) return {};
  return {fmt::format("{}: the network was too slow for {}; publish fewer planes, or use --every",
                      label_, counted(dropped_, "message"))};
}

}  // namespace depthscope::dds
