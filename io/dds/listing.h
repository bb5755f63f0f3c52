#pragma once

#include "io/dds/address.h"
#include "io/dds/node.h"
#include "io/source.h"

namespace depthscope::dds {

// The topics that a source may use, by name, each with its publishers.
using Listing = std::map<std::string, std::vector<Offer>>;

// Follows a node's graph. A driver's topics are discovered one by one, so a change counts only once
// it has stood for a moment.
class Lister {
 public:
  // The topics that `options` name are listed wherever they are. Both must outlive it.
  Lister(const Node& node, std::string space, const SourceOptions& options);

  // Returns whether the listing has changed.
  bool update();
  [[nodiscard]] const Listing& listing() const { return settled_; }

 private:
  using Clock = std::chrono::steady_clock;
  [[nodiscard]] Listing list() const;

  const Node& node_;
  std::string space_;
  const SourceOptions& options_;
  Listing settled_, latest_;
  Clock::time_point first_change_, last_change_;
};

// An address for each camera that a ros2: address finds, or itself where there are not several. It
// listens for two seconds. Throws Error.
std::vector<std::string> ros2_cameras(const std::string& address, const SourceOptions& options);

}  // namespace depthscope::dds
