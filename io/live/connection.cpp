#include "io/live/connection.h"

#include <algorithm>
#include <cmath>
#include <condition_variable>
#include <utility>

#include "core/warning.h"
#include "io/dds/address.h"
#include "io/pairing.h"

namespace depthscope::live {

Connection::Connection(std::string address, const SourceOptions& options)
    : address_(std::move(address)),
      feed_(in_file(dds::label_of(address_), [&] { return feed_for(address_, options); })) {}

void Connection::add(const Listener& listener) {
  const std::scoped_lock lock(listeners_mutex_);
  listeners_.push_back(&listener);
  if (!thread_.joinable())
    thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

void Connection::remove(const Listener& listener) {
  const std::scoped_lock lock(listeners_mutex_);
  std::erase(listeners_, &listener);
}

std::string Connection::label() const {
  return is_pipe() ? "standard input" : dds::label_of(address_);
}

LiveStatus Connection::status() const {
  const std::scoped_lock lock(mutex_);
  return status_;
}

void Connection::run(const std::stop_token& stop) {
  using namespace std::chrono_literals;
  std::chrono::milliseconds pause{};
  while (!stop.stop_requested()) {
    const int64_t received = status().received;
    std::string reason;
    try {
      feed_(*this, stop);
    } catch (const std::exception& error) {
      reason = fmt::format("{}: {}", label(), message_of(error));
    }
    if (stop.stop_requested()) return;
    const bool ends = reason.empty() || is_pipe();
    change_to(ends ? LiveStatus::State::ended : LiveStatus::State::retrying, reason);
    if (ends) return;
    std::unique_lock lock(mutex_);
    is_broken_ = status_.received > 0;
    pause = status_.received > received ? 100ms : std::clamp(2 * pause, 100ms, 2000ms);
    std::condition_variable_any().wait_for(lock, stop, pause, [] { return false; });
  }
}

void Connection::change_to(LiveStatus::State state, const std::string& reason) {
  {
    const std::scoped_lock lock(mutex_);
    if (status_.state == state && status_.reason == reason) return;
    status_.state = state;
    status_.reason = reason;
  }
  const std::scoped_lock lock(listeners_mutex_);
  for (const Listener* listener : listeners_) listener->on_change(state);
}

void Connection::wait_for(const std::string& reason) {
  change_to(LiveStatus::State::connecting, fmt::format("{}: {}", label(), reason));
}

// Each once, however often it reconnects.
void Connection::tell(const std::string& warning) {
  constexpr size_t most = 64;
  if (told_.size() == most || !told_.insert(warning).second) return;
  warn(fmt::format("{}: {}{}", label(), warning,
                   told_.size() == most ? " (no more of its messages are shown)" : ""));
}

void Connection::deliver(Arrival arrival) {
  measure_rate(arrival);
  const auto shared = std::make_shared<const Arrival>(std::move(arrival));
  const LiveStatus before = status();
  const int64_t breaks = before.reconnections + (std::exchange(is_broken_, false) ? 1 : 0);
  const std::scoped_lock listening(listeners_mutex_);
  // Handed on before it is counted, so that a recording which is stopped has every frame counted.
  for (const Listener* listener : listeners_) listener->on_arrival(shared, before.received, breaks);
  {
    const std::scoped_lock lock(mutex_);
    status_ = {LiveStatus::State::connected, {}, before.received + 1, 0, breaks};
  }
  for (const Listener* listener : listeners_) listener->on_change(LiveStatus::State::connected);
}

void Connection::measure_rate(Arrival& arrival) {
  constexpr size_t kept = 32;
  if (stamps_ns_.size() == kept) stamps_ns_.erase(stamps_ns_.begin());
  stamps_ns_.push_back(arrival.stamp_ns);
  const int64_t period = typical_period_ns(stamps_ns_);
  if (!arrival.recording.fps && period > 0)
    arrival.recording.fps = std::max(0.001, std::round(1e12 / period) / 1000);
}

}  // namespace depthscope::live
