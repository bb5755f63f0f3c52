#include "io/dds/node.h"

#include <dds/dds.h>
#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <utility>

#include "core/warning.h"
#include "io/dds/channels.h"
#include "io/ros/ros2_messages.h"

namespace depthscope::dds {
namespace {

dds_entity_t make_domain(const Environment& environment) {
  catch_log();
  return dds_create_domain(environment.domain, environment.configuration.c_str());
}

// ROS 2 takes a participant for one of its own by the enclave that it names.
dds_entity_t make_participant(uint32_t domain) {
  constexpr std::string_view notes = "enclave=/;";
  const std::unique_ptr<dds_qos_t, decltype(&dds_delete_qos)> qos(dds_create_qos(), dds_delete_qos);
  dds_qset_userdata(qos.get(), notes.data(), notes.size());
  return dds_create_participant(domain, qos.get(), nullptr);
}

bool has_topic(const std::map<Guid, std::string>& listed, const std::string& topic) {
  return std::ranges::any_of(listed, [&](const auto& entry) { return entry.second == topic; });
}

}  // namespace

std::shared_ptr<Node> Node::join() {
  // Recursive, since a node that fails to start is deleted under it.
  static std::recursive_mutex mutex;
  static std::weak_ptr<Node> current;
  static bool is_in_domain = false, has_warned = false;
  std::unique_lock lock(mutex);
  while (is_in_domain) {
    if (std::shared_ptr<Node> node = current.lock()) return node;
    lock.unlock();  // the last is leaving, and Cyclone has room for one
    std::this_thread::yield();
    lock.lock();
  }
  Environment environment = read_environment();
  if (!std::exchange(has_warned, true)) std::ranges::for_each(environment.warnings, warn);
  std::shared_ptr<Node> node(new Node(std::move(environment)), [](const Node* leaving) {
    const std::scoped_lock guard(mutex);
    delete leaving;
    is_in_domain = false;
  });
  current = node;
  is_in_domain = true;
  return node;
}

Node::Node(Environment environment)
    : environment_(std::move(environment)),
      domain_(make_domain(environment_), fmt::format("open domain {}", environment_.domain)),
      participant_(make_participant(environment_.domain), "join its domain"),
      announcer_(participant_, discovery_channel()),
      graph_(participant_),
      name_(fmt::format("/depthscope_{}", getpid())),
      thread_([this](const std::stop_token& stop) {
        constexpr std::chrono::milliseconds tick{50};
        std::condition_variable_any stopping;
        std::unique_lock lock(mutex_);
        while (!stopping.wait_for(lock, stop, tick, [&] { return stop.stop_requested(); })) {
          graph_.update();
          announce();
        }
      }) {}

// Nothing is said until it is known which form the listeners take.
void Node::announce() {
  const std::optional<size_t> gid_bytes =
      environment_.gid_bytes ? environment_.gid_bytes : graph_.gid_bytes();
  if (!gid_bytes) return;
  ros::NodeEntities entities{participant_.guid(), name_};
  for (const auto& [guid, topic] : readers_) entities.readers.push_back(guid);
  for (const auto& [guid, topic] : writers_) entities.writers.push_back(guid);
  std::string message = ros::node_entities_message(entities, *gid_bytes);
  if (message == announced_) return;
  announced_ = message;
  announcer_.write(padded(std::move(message)));
}

template <class Endpoint>
std::shared_ptr<const Endpoint> Node::list(std::unique_ptr<Endpoint> endpoint,
                                           const std::string& topic, Listed& listed) {
  const Guid guid = endpoint->guid();
  const auto unlist = [node = shared_from_this(), guid, &listed](const Endpoint* leaving) mutable {
    delete leaving;
    const std::shared_ptr<Node> last_use = std::move(node);
    const std::scoped_lock lock(last_use->mutex_);
    listed.erase(guid);
  };
  std::shared_ptr<const Endpoint> held(endpoint.release(), unlist);
  const std::scoped_lock lock(mutex_);
  listed[guid] = topic;
  return held;
}

std::shared_ptr<const Writer> Node::advertise(const Channel& channel) {
  return list(std::make_unique<Writer>(participant_, channel), channel.topic, writers_);
}

std::shared_ptr<const Reader> Node::subscribe(const Channel& channel, Reader::Listener listener) {
  return list(std::make_unique<Reader>(participant_, channel, std::move(listener)), channel.topic,
              readers_);
}

void Node::rename(std::string name) {
  const std::scoped_lock lock(mutex_);
  name_ = std::move(name);
}

std::vector<Offer> Node::offers() const {
  const std::scoped_lock lock(mutex_);
  return graph_.offers();
}

bool Node::publishes(const std::string& topic) const {
  const std::scoped_lock lock(mutex_);
  return has_topic(writers_, topic);
}

bool Node::subscribes_to(const std::string& topic) const {
  const std::scoped_lock lock(mutex_);
  return has_topic(readers_, topic);
}

}  // namespace depthscope::dds
