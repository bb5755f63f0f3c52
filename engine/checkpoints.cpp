#include "engine/checkpoints.h"

#include <algorithm>
#include <limits>

namespace depthscope {
namespace {

// Tiny frames must not leave an unbounded number of entries.
size_t cost_of(const History& history) { return std::max<size_t>(history.bytes(), 1 << 16); }

}  // namespace

void Checkpoints::add(uint64_t key, int64_t index, History history, int64_t focus) {
  const size_t cost = cost_of(history);
  auto saved = std::make_shared<const History>(std::move(history));
  const std::scoped_lock lock(mutex_);
  if (store_.try_emplace({key, index}, std::move(saved)).second) bytes_ += cost;
  while (bytes_ > budget_bytes_) {
    const auto victim = least_useful(key, focus);
    if (victim == store_.end()) break;
    bytes_ -= cost_of(*victim->second);
    store_.erase(victim);
  }
}

Checkpoints::Store::iterator Checkpoints::least_useful(uint64_t key, int64_t focus) {
  const auto stale =
      std::ranges::find_if(store_, [&](const auto& one) { return one.first.first != key; });
  if (stale != store_.end()) return stale;
  auto victim = store_.end();
  double least = std::numeric_limits<double>::max();
  int64_t previous = 0;
  for (auto entry = store_.begin(); entry != store_.end(); ++entry) {
    const int64_t index = entry->first.second;
    const double frames_saved = static_cast<double>(index - previous);
    const double worth = frames_saved / static_cast<double>(std::abs(index - focus) + 1);
    if (index != focus && worth < least) {
      least = worth;
      victim = entry;
    }
    previous = index;
  }
  return victim;
}

Checkpoint Checkpoints::nearest(uint64_t key, int64_t index) const {
  const std::scoped_lock lock(mutex_);
  const auto found = std::make_reverse_iterator(store_.upper_bound({key, index}));
  if (found == store_.rend() || found->first.first != key) return {0, start_};
  return {found->first.second, found->second};
}

size_t Checkpoints::bytes() const {
  const std::scoped_lock lock(mutex_);
  return bytes_;
}

}  // namespace depthscope
