#pragma once

#include <array>
#include <chrono>
#include <functional>
#include <string>

#include "io/support/bytes.h"

struct ddsi_sertype;  // NOLINT(readability-identifier-naming): Cyclone's

// Cyclone's readers and writers, for serialised messages. Failures throw Error.
namespace depthscope::dds {

using Guid = std::array<uint8_t, 16>;

// Passes on a handle or a count. For a failure, it throws Error with what Cyclone last logged.
int32_t checked(int32_t result, std::string_view action);
// Keeps Cyclone's log off standard error, where it repeats itself for every packet.
void catch_log();

// Owns a handle of Cyclone's.
class Entity {
 public:
  Entity(int32_t made, std::string_view action) : handle_(checked(made, action)) {}
  ~Entity();
  Entity(const Entity&) = delete;
  Entity& operator=(const Entity&) = delete;

  [[nodiscard]] int32_t handle() const { return handle_; }
  [[nodiscard]] Guid guid() const;

 private:
  int32_t handle_;
};

struct Channel {
  std::string topic;  // as ROS 2 names it: "/tf"
  std::string type;   // "tf2_msgs/msg/TFMessage"
  std::string hash;   // of the type, which releases after Humble state: "RIHS01_..."
  bool is_reliable = true, is_latched = false;

  bool operator==(const Channel&) const = default;
};

// The one topic that has no slash, and no prefix in DDS.
inline constexpr std::string_view discovery_topic = "ros_discovery_info";
// In the user data of our endpoints.
inline constexpr std::string_view own_mark = "depthscope=1;";

// A message with the padding that the wire needs.
Blob padded(std::string message);

class Writer {
 public:
  Writer(const Entity& participant, const Channel& channel);

  // It waits for no reader: one that is slow misses messages. `message` is padded().
  void write(const Blob& message) const;
  void wait_for_readers(std::chrono::nanoseconds longest) const;
  [[nodiscard]] bool has_readers() const;
  // The policy that a subscriber was last refused for; else empty.
  [[nodiscard]] std::string refused_policy() const;
  [[nodiscard]] Guid guid() const { return writer_.guid(); }

 private:
  ddsi_sertype* type_;  // the topic's
  Entity topic_, writer_;
};

// It never hears its own participant.
class Reader {
 public:
  // Called on Cyclone's threads. It must not wait.
  using Listener = std::function<void(Blob)>;
  Reader(const Entity& participant, const Channel& channel, Listener listener);

  // The policy that a publisher was last refused for; else empty.
  [[nodiscard]] std::string refused_policy() const;
  [[nodiscard]] Guid guid() const { return reader_.guid(); }

 private:
  Listener listener_;
  ddsi_sertype* type_;
  Entity topic_, reader_;
};

}  // namespace depthscope::dds
