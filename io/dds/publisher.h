#pragma once

#include "io/sink.h"

namespace depthscope::dds {

// A sink whose frames go to ROS 2 topics. Writing never waits for the network or a subscriber.
class Publisher : public Sink {
 public:
  // Offers the topics of these frames, as writing them would. Subscribers take a moment to notice.
  virtual void advertise(std::span<const OutputFrame> frames) = 0;
};

// For a ros2: address. Throws Error.
std::unique_ptr<Publisher> open_publisher(const std::string& address, const Rig& rig);

}  // namespace depthscope::dds
