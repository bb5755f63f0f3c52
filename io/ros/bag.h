#pragma once

#include <list>
#include <mutex>

#include "io/recording.h"
#include "io/ros/topic.h"

// The index of a ROS recording, whatever its container.
namespace depthscope::ros {

class Store;

// Where a message is. Only its store knows what `chunk` and `offset` mean.
struct Message {
  const Store* store = nullptr;
  int64_t logged_ns = 0;
  size_t chunk = 0;
  uint64_t offset = 0;
};

// Times are kept small enough to subtract from each other.
inline constexpr int64_t max_time_ns = (int64_t{1} << 62) - 1;

// One file of a recording. Once indexed, it is safe to read from several threads.
class Store {
 public:
  virtual ~Store() = default;
  // The message, or its first `most_bytes`. Errors do not name the file.
  [[nodiscard]] virtual Blob read(const Message& message, size_t most_bytes) const = 0;
  // Roughly how long reading the start of an image takes, counted in bytes of zstd unpacked.
  [[nodiscard]] virtual size_t cost_of_peek(const Message& message) const = 0;
  // The bytes that are unpacked or checked to read any whole message of this one's chunk.
  [[nodiscard]] virtual size_t cost_of_chunk(const Message& /*message*/) const { return 0; }
};

inline constexpr size_t cost_of_disk_read = size_t{16} << 10;

// The chunks unpacked last, in all the files of a recording.
class ChunkCache {
 public:
  using Key = std::pair<const Store*, uint64_t>;  // with the chunk's place in the file
  Blob get(const Key& key, const std::function<Blob()>& load);

 private:
  std::mutex mutex_;
  std::list<std::pair<Key, Blob>> newest_first_;
  size_t bytes_ = 0;
};

struct BagTopic : Topic {
  // A message, or at least its first `most_bytes`. Errors do not name the file.
  [[nodiscard]] Blob read(size_t index, size_t most_bytes = SIZE_MAX) const;
  // How many messages were recorded up to and at this time.
  [[nodiscard]] size_t count_until(int64_t logged_ns) const;
  // Whether depthscope wrote it with one message just before each of `leader`'s. In a file that is
  // cut off it may have one more.
  [[nodiscard]] bool follows_in_order(const BagTopic& leader) const {
    return is_ours() && messages.size() - leader.messages.size() <= 1;
  }
  // For a topic that depthscope wrote, the message that goes with each of `leader`'s. Empty where
  // the file's order does not tell.
  [[nodiscard]] std::vector<size_t> partners_for(const BagTopic& leader) const;

  std::vector<Message> messages;
};

struct Bag {
  // The entry that all of a name's publishers share; null for a topic of no use to us.
  BagTopic* declare(const Topic& topic);

  template <class Format>
  Format& add(const Path& path) {
    return static_cast<Format&>(*stores.emplace_back(std::make_unique<Format>(path, *this)));
  }

  std::string format;
  std::map<std::string, BagTopic> topics;
  std::vector<std::unique_ptr<Store>> stores;
  ChunkCache cache;
  std::vector<Path> files;
  std::vector<std::string> warnings;
  bool is_cut = false;
};

// Each adds a file's messages to the bag, and returns whether the file is whole.
bool index_ros1_bag(const Path& path, Bag& bag);
bool index_mcap(const Path& path, Bag& bag);
bool index_sqlite(const Path& path, Bag& bag);

// One recording for each camera that depthscope wrote; one for a bag from anywhere else.
std::vector<Recording> recordings_in(const std::shared_ptr<Bag>& bag, const std::string& address,
                                     const SourceOptions& options);

}  // namespace depthscope::ros
