#pragma once

#include <mutex>
#include <thread>

#include "io/dds/environment.h"
#include "io/dds/graph.h"

namespace depthscope::dds {

// This process as ROS 2 sees it: one node, for as long as a source or an output holds it. Safe to
// use from several threads. Failures throw Error.
class Node : public std::enable_shared_from_this<Node> {
 public:
  // The first touch of the network.
  static std::shared_ptr<Node> join();
  explicit Node(Environment environment);

  // Each is listed as the node's while it is held.
  std::shared_ptr<const Writer> advertise(const Channel& channel);
  std::shared_ptr<const Reader> subscribe(const Channel& channel, Reader::Listener listener);
  // In full: "/robot/filter".
  void rename(std::string name);

  // Those of other nodes.
  [[nodiscard]] std::vector<Offer> offers() const;
  [[nodiscard]] bool publishes(const std::string& topic) const;
  [[nodiscard]] bool subscribes_to(const std::string& topic) const;
  [[nodiscard]] const Environment& environment() const { return environment_; }

 private:
  using Listed = std::map<Guid, std::string>;  // topics

  template <class Endpoint>
  std::shared_ptr<const Endpoint> list(std::unique_ptr<Endpoint> endpoint, const std::string& topic,
                                       Listed& listed);
  void announce();

  const Environment environment_;
  Entity domain_, participant_;
  Writer announcer_;
  mutable std::mutex mutex_;
  Graph graph_;
  std::string name_, announced_;
  Listed writers_, readers_;
  std::jthread thread_;  // last, since it uses the rest
};

}  // namespace depthscope::dds
