#pragma once

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>

#include "io/support/bytes.h"

namespace depthscope::dds {

// Hands messages from one thread to another, in order. Posting never waits: past a limit for each
// addressee, its oldest message goes.
template <class Addressee>
class Mailbox {
 public:
  struct Letter {
    Addressee to;
    Blob message;
  };

  // Returns whether an older one had to go.
  bool post(Letter letter, size_t most) {
    const std::scoped_lock lock(mutex_);
    const bool is_full =
        static_cast<size_t>(std::ranges::count(letters_, letter.to, &Letter::to)) >= most;
    if (is_full) letters_.erase(std::ranges::find(letters_, letter.to, &Letter::to));
    letters_.push_back(std::move(letter));
    posted_.notify_one();
    return is_full;
  }

  // Nothing when there is none within that time, or by the stop.
  std::optional<Letter> take(const std::stop_token& stop, std::chrono::milliseconds longest) {
    std::unique_lock lock(mutex_);
    if (!posted_.wait_for(lock, stop, longest, [&] { return !letters_.empty(); }))
      return std::nullopt;
    Letter oldest = std::move(letters_.front());
    letters_.pop_front();
    return oldest;
  }

 private:
  std::mutex mutex_;
  std::condition_variable_any posted_;
  std::deque<Letter> letters_;
};

}  // namespace depthscope::dds
