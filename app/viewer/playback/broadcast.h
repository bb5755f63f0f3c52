#pragma once

#include "app/viewer/playback/snapshot.h"
#include "app/viewer/playback/stream.h"
#include "engine/engine.h"

namespace depthscope::viewer {

// Publishes what the player runs to ROS 2, while the orders ask for that. It belongs to the
// player's thread.
class Broadcast {
 public:
  // The moment that the engine was last given. A live rig starts once every camera has been seen.
  // Throws Error.
  void send(Engine& engine, const Orders& orders, const Stream& stream);

 private:
  void open(const Orders& orders, const Stream& stream);

  std::string address_;
  std::unique_ptr<Sink> sink_;
};

}  // namespace depthscope::viewer
