#include "io/ros/bag.h"

#include <algorithm>

#include "io/ros/compression.h"

namespace depthscope::ros {

Blob ChunkCache::get(const Key& key, const std::function<Blob()>& load) {
  constexpr size_t budget_bytes = size_t{32} << 20, fewest = 2, most = 32;
  const auto is_wanted = [&](const auto& entry) { return entry.first == key; };
  std::unique_lock lock(mutex_);
  if (const auto found = std::ranges::find_if(newest_first_, is_wanted);
      found != newest_first_.end()) {
    newest_first_.splice(newest_first_.begin(), newest_first_, found);
    return found->second;
  }
  lock.unlock();
  Blob chunk = load();
  lock.lock();
  newest_first_.emplace_front(key, chunk);
  bytes_ += chunk.bytes.size();
  while (newest_first_.size() > (bytes_ > budget_bytes ? fewest : most)) {
    bytes_ -= newest_first_.back().second.bytes.size();
    newest_first_.pop_back();
  }
  return chunk;
}

Blob BagTopic::read(size_t index, size_t most_bytes) const {
  const Message& message = messages[index];
  Blob stored = message.store->read(message, most_bytes);
  // ROS 2 can compress each message by itself. CDR never starts like this.
  if (wire != Wire::cdr || !as_text(stored.bytes).starts_with("\x28\xB5\x2F\xFD")) return stored;
  return unpack_up_to(Compression::zstd,
                      most_bytes == SIZE_MAX ? stored : message.store->read(message, SIZE_MAX),
                      most_bytes);
}

size_t BagTopic::count_until(int64_t logged_ns) const {
  return std::ranges::upper_bound(messages, logged_ns, {}, &Message::logged_ns) - messages.begin();
}

// We write a chunk for each frame, and leave out an image that the frame before had too.
std::vector<size_t> BagTopic::partners_for(const BagTopic& leader) const {
  std::vector<size_t> partners;
  const auto is_rearranged = [](const Message& a, const Message& b) {
    return a.store != b.store || a.chunk >= b.chunk;
  };
  const bool is_as_written =
      is_ours() &&
      std::ranges::adjacent_find(leader.messages, is_rearranged) == leader.messages.end() &&
      std::ranges::binary_search(leader.messages, messages[0].chunk, {}, &Message::chunk);
  if (!is_as_written && !follows_in_order(leader)) return partners;
  size_t last = 0;
  for (const Message& frame : leader.messages) {
    while (last + 1 < messages.size() && messages[last + 1].chunk <= frame.chunk) ++last;
    partners.push_back(is_as_written ? last : partners.size());
  }
  return partners;
}

BagTopic* Bag::declare(const Topic& topic) {
  if (topic.content == Content::unused) return nullptr;
  BagTopic& entry = topics.try_emplace(topic.name, BagTopic{topic}).first->second;
  const bool is_alike =
      entry.content == topic.content && entry.wire == topic.wire && entry.is_text == topic.is_text;
  return is_alike ? &entry : nullptr;
}

}  // namespace depthscope::ros
