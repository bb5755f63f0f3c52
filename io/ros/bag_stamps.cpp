#include "io/ros/bag_stamps.h"

#include <cmath>
#include <set>

#include "io/ros/wire.h"

namespace depthscope::ros {
namespace {

// About a tenth of a second's work.
constexpr size_t peek_budget = size_t{96} << 20;

// How long before its arrival a message was stamped.
struct Delay {
  size_t index;
  int64_t ns;
};

void measure(const BagTopic& topic, size_t index, std::vector<Delay>& delays) {
  if (const std::optional<int64_t> stamp = header_stamp(topic, index))
    delays.push_back({index, topic.messages[index].logged_ns - *stamp});
}

// Short of the ends, where a driver that is starting or stopping is unusually late.
std::vector<Delay> sampled_delays(const BagTopic& topic) {
  const size_t last = topic.messages.size() - 1;
  std::vector<Delay> delays;
  for (const size_t index : std::set{last / 16, last / 2, last - last / 16})
    measure(topic, index, delays);
  return delays;
}

// In order of arrival, so that a chunk is unpacked once for all the topics in it.
std::vector<std::vector<Delay>> all_delays(std::span<const BagTopic* const> topics) {
  std::vector<std::tuple<int64_t, size_t, size_t>> order;
  for (size_t t = 0; t < topics.size(); ++t) {
    int64_t latest = 0;
    for (size_t i = 0; i < topics[t]->messages.size(); ++i) {
      latest = std::max(latest, topics[t]->messages[i].logged_ns);
      order.emplace_back(latest, t, i);
    }
  }
  std::ranges::sort(order);
  std::vector<std::vector<Delay>> delays(topics.size());
  for (const auto& [time, t, i] : order) measure(*topics[t], i, delays[t]);
  return delays;
}

// Exact where the delay was measured, and interpolated between.
std::vector<int64_t> stamps_from(const BagTopic& topic, const std::vector<Delay>& delays) {
  std::vector<int64_t> stamps;
  size_t next = 0;
  for (const Message& message : topic.messages) {
    while (next + 1 < delays.size() && delays[next].index < stamps.size()) ++next;
    long double delay = 0;  // holds any int64_t exactly
    if (!delays.empty()) {
      const Delay &after = delays[next], &before = delays[next == 0 ? 0 : next - 1];
      delay = after.ns;
      if (before.index < stamps.size() && stamps.size() < after.index)
        delay += (before.ns - delay) * (after.index - stamps.size()) / (after.index - before.index);
    }
    stamps.push_back(std::llround(
        std::clamp<long double>(message.logged_ns - delay, -max_time_ns, max_time_ns)));
  }
  return stamps;
}

std::optional<std::string> find_fault(std::span<const BagTopic* const> topics,
                                      const std::vector<std::vector<Delay>>& delays, size_t t) {
  constexpr double other_clock_s = 10;
  if (topics[0]->is_ours() || delays[t].empty()) return std::nullopt;
  const auto stamp = [&](const Delay& at) {
    return topics[t]->messages[at.index].logged_ns - at.ns;
  };
  if (delays[t].size() > 1 && std::ranges::all_of(delays[t], [&](const Delay& at) {
        return stamp(at) == stamp(delays[t][0]);
      }))
    return fmt::format("the stamps of {} never change", topics[t]->name);
  const auto typical_s = [&](size_t of) {
    const Delay& middle = delays[of][delays[of].size() / 2];
    return middle.ns * 1e-9;
  };
  if (!delays[0].empty() && std::abs(typical_s(t) - typical_s(0)) > other_clock_s)
    return fmt::format("{} and {} are stamped by different clocks", topics[0]->name,
                       topics[t]->name);
  return std::nullopt;
}

}  // namespace

std::optional<int64_t> header_stamp(const BagTopic& topic, size_t index) {
  try {
    const Blob start = topic.read(index, MessageReader::stamp_bytes);
    return MessageReader(start.bytes, topic.wire).stamp_ns(topic.content);
  } catch (const Error&) {
    return std::nullopt;  // reading the frame reports it
  }
}

std::vector<std::string> stamp_tracks(std::span<Track* const> tracks,
                                      std::span<const BagTopic* const> topics, size_t main_count,
                                      bool must_be_exact) {
  size_t cost = 0;
  for (const BagTopic* topic : topics)
    for (const Message& message : topic->messages) cost += message.store->cost_of_peek(message);
  const bool is_exact = must_be_exact || cost <= peek_budget;
  std::vector<std::vector<Delay>> delays;
  if (is_exact)
    delays = all_delays(topics);
  else
    std::ranges::transform(topics, std::back_inserter(delays),
                           [](const BagTopic* topic) { return sampled_delays(*topic); });

  std::vector<std::string> warnings;
  std::optional<std::string> fault;
  for (size_t t = 0; t < main_count && !fault; ++t) fault = find_fault(topics, delays, t);
  if (fault)
    warnings.push_back(*fault + ", so frames are timed and paired by when they were recorded");
  for (size_t t = 0; t < topics.size(); ++t) {
    const auto own_fault = fault || t < main_count ? std::nullopt : find_fault(topics, delays, t);
    if (fault || own_fault) delays[t].clear();
    if (own_fault) {
      warnings.push_back(
          fmt::format("{}, so {} is paired by when it was recorded", *own_fault, topics[t]->name));
      if (!delays[0].empty()) delays[t] = {{0, delays[0][delays[0].size() / 2].ns}};
    }
    tracks[t]->stamps_ns = stamps_from(*topics[t], delays[t]);
    if (!is_exact && !fault && !own_fault)
      tracks[t]->exact_stamp_ns = [topic = topics[t]](size_t i) { return header_stamp(*topic, i); };
  }
  return warnings;
}

}  // namespace depthscope::ros
