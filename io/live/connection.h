#pragma once

#include <mutex>
#include <set>
#include <thread>

#include "io/live.h"
#include "io/live/feed.h"

namespace depthscope::live {

// Runs the feed of one address on a thread of its own, and starts it again after a break.
class Connection final : private Inbox {
 public:
  // These are called on that thread.
  struct Listener {
    std::function<void(const std::shared_ptr<const Arrival>&, int64_t index, int64_t breaks)>
        on_arrival;
    std::function<void(LiveStatus::State)> on_change;
  };

  // Throws Error for an address that can never work.
  Connection(std::string address, const SourceOptions& options);

  // The first listener starts the feed, and so misses nothing.
  void add(const Listener& listener);
  // Waits for any call to it.
  void remove(const Listener& listener);

  [[nodiscard]] const std::string& address() const { return address_; }
  [[nodiscard]] bool is_pipe() const { return address_ == "-"; }
  // What messages call it.
  [[nodiscard]] std::string label() const;
  [[nodiscard]] LiveStatus status() const;

 private:
  void run(const std::stop_token& stop);
  void change_to(LiveStatus::State state, const std::string& reason);
  void wait_for(const std::string& reason) override;
  void tell(const std::string& warning) override;
  void deliver(Arrival arrival) override;
  void measure_rate(Arrival& arrival);

  const std::string address_;
  const Feed feed_;
  mutable std::mutex mutex_;
  LiveStatus status_;
  std::mutex listeners_mutex_;
  std::vector<const Listener*> listeners_;

  // Of the feed's thread alone.
  bool is_broken_ = false;
  std::vector<int64_t> stamps_ns_;
  std::set<std::string> told_;
  std::jthread thread_;  // last, since it uses the rest
};

}  // namespace depthscope::live
