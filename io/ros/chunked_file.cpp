#include "io/ros/chunked_file.h"

#include <algorithm>
#include <utility>

namespace depthscope::ros {

ChunkedFile::Cursor::Cursor(const ChunkedFile& file, size_t chunk)
    : file_(file), chunk_(chunk), size_(file.chunks_[chunk].packed_bytes) {
  if (file.chunks_[chunk].compression == Compression::none) return;
  window_ = file.unpacked(file.chunks_[chunk]);
  size_ = window_.bytes.size();
}

Blob ChunkedFile::Cursor::at(uint64_t offset, uint64_t count) {
  constexpr uint64_t read_ahead = 4096;
  require(offset, count);
  if (offset < start_ || offset + count > start_ + window_.bytes.size()) {
    window_ = file_.file_.read(file_.chunks_[chunk_].offset + offset,
                               std::clamp(read_ahead, count, size_ - offset));
    start_ = offset;
  }
  return window_.part(window_.bytes.subspan(offset - start_, count));
}

ChunkedFile::ChunkedFile(const Path& path, Bag& bag)
    : file_(path), bag_(bag), chunks_{{0, file_.size(), file_.size()}} {}

size_t ChunkedFile::cost_of_peek(const Message& message) const {
  const Chunk& chunk = chunks_[message.chunk];
  if (chunk.compression == Compression::none) return cost_of_disk_read;
  return cost_of_chunk(message) / chunk.images;
}

size_t ChunkedFile::cost_of_chunk(const Message& message) const {
  constexpr size_t bz2_slowness = 30;
  const Chunk& chunk = chunks_[message.chunk];
  if (chunk.compression == Compression::none && chunk.crc == 0) return 0;
  return std::min(chunk.bytes, max_block_bytes) *
         (chunk.compression == Compression::bz2 ? bz2_slowness : 1);
}

Blob ChunkedFile::unpacked(const Chunk& chunk) const {
  return bag_.cache.get({this, chunk.offset}, [&] {
    const Blob packed = file_.read(chunk.offset, chunk.packed_bytes);
    return chunk.is_cut ? unpack_up_to(chunk.compression, packed, max_block_bytes)
                        : unpack(chunk.compression, packed, chunk.bytes, chunk.crc);
  });
}

Blob ChunkedFile::payload(size_t chunk, uint64_t offset, uint64_t size, size_t most_bytes) const {
  constexpr uint64_t most_to_check = uint64_t{16} << 20;
  const Chunk& place = chunks_[chunk];
  const uint64_t count = std::min(size, most_bytes);
  Cursor(*this, chunk).require(offset, size);
  const bool checks = place.crc != 0 && count == size && place.packed_bytes <= most_to_check;
  if (place.compression == Compression::none && !checks)
    return file_.read(place.offset + offset, count);
  // A copy, since a frame that kept its whole chunk alive would outgrow any cache's budget.
  const Blob whole = unpacked(place);
  ByteReader bytes(whole.bytes);
  bytes.take(offset);
  const Bytes wanted = bytes.take(count);
  Buffer copy(count);
  std::ranges::copy(wanted, copy.data);
  return copy;
}

bool ChunkedFile::walk(uint64_t start, const std::function<void(uint64_t)>& read_from) {
  while (true) {
    try {
      read_from(start);
      end_chunk(true);
      return !has_lost_chunks_;
    } catch (const Error&) {
      end_chunk(false);
      has_lost_chunks_ = true;
    }
    const auto next = listed_chunks_.upper_bound(std::max(start, chunks_.back().offset));
    if (next == listed_chunks_.end()) return false;
    start = *next;
  }
}

void ChunkedFile::scan_back_until(const std::function<bool()>& is_found) {
  // What one scan needs may be in a still earlier chunk, but only a damaged file goes on so.
  constexpr int max_nesting = 16;
  ++nesting_;
  while (nesting_ <= max_nesting && !unscanned_.empty() && !is_found()) {
    const size_t last = unscanned_.back();
    unscanned_.pop_back();
    try_scan(last, false);
  }
  --nesting_;
}

void ChunkedFile::declare(uint32_t channel, const Topic& topic) {
  if (!channels_.contains(channel)) channels_[channel] = bag_.declare(topic);
}

void ChunkedFile::add_message(uint32_t channel, uint64_t logged_ns, size_t chunk, uint64_t offset) {
  scan_back_until([&] { return channels_.contains(channel); });
  const auto found = channels_.find(channel);
  if (found == channels_.end()) has_lost_chunks_ = true;
  if (found == channels_.end() || found->second == nullptr) return;
  const auto time = static_cast<int64_t>(std::min<uint64_t>(logged_ns, max_time_ns));
  found->second->messages.push_back({this, time, chunk, offset});
  if (found->second->holds_images()) ++chunks_[chunk].images;
}

void ChunkedFile::begin_chunk(Chunk chunk) {
  if (!file_.holds(chunk.offset, chunk.packed_bytes)) {
    chunk.packed_bytes = file_.size() - chunk.offset;
    chunk.is_cut = true;
  }
  chunks_.push_back(chunk);
  is_in_chunk_ = true;
}

void ChunkedFile::add_indexed(uint32_t channel, uint64_t logged_ns, uint64_t offset) {
  if (is_in_chunk_) indexed_.push_back({channel, logged_ns, offset});
}

void ChunkedFile::end_chunk(bool index_is_whole) {
  if (!std::exchange(is_in_chunk_, false)) return;
  const size_t chunk = chunks_.size() - 1;
  if (index_is_whole && !indexed_.empty()) {
    unscanned_.push_back(chunk);
    std::ranges::sort(indexed_, {}, &Indexed::offset);
    for (const Indexed& entry : indexed_)
      add_message(entry.channel, entry.logged_ns, chunk, entry.offset);
  } else {
    try_scan(chunk, true);
  }
  indexed_.clear();
}

void ChunkedFile::try_scan(size_t chunk, bool adds_messages) {
  try {
    scan(chunk, adds_messages);
  } catch (const Error&) {
    has_lost_chunks_ = true;
  }
}

}  // namespace depthscope::ros
