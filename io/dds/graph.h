#pragma once

#include <map>
#include <optional>
#include <vector>

#include "io/dds/endpoint.h"

namespace depthscope::dds {

// A publisher of another participant.
struct Offer : Channel {
  bool is_depthscope = false;

  bool operator==(const Offer&) const = default;
};

// What discovery has shown of the other participants.
class Graph {
 public:
  explicit Graph(const Entity& participant);

  // Takes in what has come and gone.
  void update();
  // Those on ROS 2 topics.
  [[nodiscard]] std::vector<Offer> offers() const;
  // What the other nodes' ros_discovery_info takes; none until there is one.
  [[nodiscard]] std::optional<size_t> gid_bytes() const;

 private:
  using Endpoints = std::map<uint64_t, Offer>;  // by Cyclone's handle
  void take(const Entity& reader, Endpoints& endpoints, bool keeps_every_topic) const;

  Guid own_;
  Entity publications_, subscriptions_;
  Endpoints publishers_, subscribers_;
};

}  // namespace depthscope::dds
