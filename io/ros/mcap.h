#pragma once

#include "io/ros/compression.h"
#include "io/ros/topic.h"

// MCAP's records, as files, pipes and the writer all see them.
namespace depthscope::ros::mcap {

inline constexpr std::string_view magic = "\x89MCAP0\r\n";

enum class Op : uint8_t {
  header = 1,
  footer = 2,
  schema = 3,
  channel = 4,
  message = 5,
  chunk = 6,
  message_index = 7,
  chunk_index = 8,
  attachment = 9,
  attachment_index = 10,
  statistics = 11,
  summary_offset = 14,
  data_end = 15,
};

inline constexpr uint64_t footer_length = 20;

// What starts every record.
struct Prefix {
  static constexpr size_t bytes = 9;
  explicit Prefix(ByteReader from) : op(from.read<Op>()), length(from.read<uint64_t>()) {}

  Op op;
  uint64_t length;
};

// The fields of a Message before its data.
struct MessageHeader {
  static constexpr size_t bytes = 22;
  explicit MessageHeader(ByteReader& from);

  uint16_t channel;
  uint64_t logged_ns;
};

// The fields of a Chunk before its records.
struct ChunkHeader {
  static constexpr size_t most_bytes = 128;
  explicit ChunkHeader(ByteReader& from);

  uint64_t bytes, packed_bytes;
  uint32_t crc;
  Compression compression;
};

// Remembers Schema records, to give each Channel record its type.
class Schemas {
 public:
  void add(Bytes schema);
  [[nodiscard]] bool describes(Bytes channel) const;
  [[nodiscard]] std::pair<uint16_t, Topic> topic_of(Bytes channel) const;

 private:
  std::map<uint16_t, std::string> names_{{0, ""}};
};

}  // namespace depthscope::ros::mcap
