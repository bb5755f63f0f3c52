#pragma once

#include <set>

#include "io/ros/bag.h"
#include "io/ros/compression.h"

namespace depthscope::ros {

struct Chunk {
  uint64_t offset = 0;  // of its data, in the file
  uint64_t packed_bytes = 0, bytes = 0;
  Compression compression = Compression::none;
  uint32_t crc = 0;
  bool is_cut = false;
  size_t images = 0;  // which share the cost of unpacking it
};

// What ROS 1 bags and MCAP share: chunks of messages, each followed by its own index. Those indexes
// are all that is read at first, so a file that has lost its end opens as quickly as a whole one.
class ChunkedFile : public Store {
 public:
  [[nodiscard]] size_t cost_of_peek(const Message& message) const override;
  [[nodiscard]] size_t cost_of_chunk(const Message& message) const override;

 protected:
  // The file as a whole counts as a plain chunk.
  static constexpr size_t whole_file = 0;

  // Reads a chunk's small records without a system call for each.
  class Cursor {
   public:
    Cursor(const ChunkedFile& file, size_t chunk);
    [[nodiscard]] bool holds(uint64_t offset, uint64_t count) const {
      return offset <= size_ && count <= size_ - offset;
    }
    // Both throw Error past the chunk's end.
    void require(uint64_t offset, uint64_t count) const {
      if (!holds(offset, count)) fail_damaged("a record runs past the end");
    }
    Blob at(uint64_t offset, uint64_t count);

   private:
    const ChunkedFile& file_;
    size_t chunk_;
    uint64_t size_, start_ = 0;
    Blob window_;
  };

  ChunkedFile(const Path& path, Bag& bag);

  // Goes through a chunk's records, calling declare(), and add_message() if asked to.
  virtual void scan(size_t chunk, bool adds_messages) = 0;

  // Has `read_from` go through the file's records. Where that throws Error, it starts again at the
  // next chunk that the summary listed. Returns whether nothing was lost.
  bool walk(uint64_t start, const std::function<void(uint64_t)>& read_from);
  void list_chunk(uint64_t record_at) { listed_chunks_.insert(record_at); }
  [[nodiscard]] bool is_listed_chunk(uint64_t record_at) const {
    return listed_chunks_.contains(record_at);
  }

  [[nodiscard]] uint64_t file_size() const { return file_.size(); }
  // A message's own bytes, with its chunk's checksum checked where that costs little.
  [[nodiscard]] Blob payload(size_t chunk, uint64_t offset, uint64_t size, size_t most_bytes) const;

  // Without a summary, a declaration has to be looked for in the chunks so far.
  void scan_back_until(const std::function<bool()>& is_found);
  void declare(uint32_t channel, const Topic& topic);
  void add_message(uint32_t channel, uint64_t logged_ns, size_t chunk, uint64_t offset);

  // The calls for one chunk, in order. Without a whole index, the chunk itself is scanned.
  void begin_chunk(Chunk chunk);
  void add_indexed(uint32_t channel, uint64_t logged_ns, uint64_t offset);
  void end_chunk(bool index_is_whole);

 private:
  struct Indexed {
    uint32_t channel;
    uint64_t logged_ns, offset;
  };

  [[nodiscard]] Blob unpacked(const Chunk& chunk) const;
  void try_scan(size_t chunk, bool adds_messages);

  File file_;
  Bag& bag_;
  std::vector<Chunk> chunks_;
  std::map<uint32_t, BagTopic*> channels_;  // null where the topic is of no use
  std::set<uint64_t> listed_chunks_;
  std::vector<Indexed> indexed_;
  std::vector<size_t> unscanned_;
  int nesting_ = 0;
  bool is_in_chunk_ = false, has_lost_chunks_ = false;
};

}  // namespace depthscope::ros
