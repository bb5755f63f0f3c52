#include "io/ros/mcap.h"

namespace depthscope::ros::mcap {

MessageHeader::MessageHeader(ByteReader& from) : channel(from.read<uint16_t>()) {
  from.read<uint32_t>();  // the sequence number
  logged_ns = from.read<uint64_t>();
  from.read<uint64_t>();  // when it was published
}

ChunkHeader::ChunkHeader(ByteReader& from) {
  from.take(16);  // its first and last times
  bytes = from.read<uint64_t>();
  crc = from.read<uint32_t>();
  compression = compression_named(as_text(from.sized()));
  packed_bytes = from.read<uint64_t>();
}

void Schemas::add(Bytes schema) {
  ByteReader fields(schema);
  const auto id = fields.read<uint16_t>();
  names_.try_emplace(id, as_text(fields.sized()));
}

bool Schemas::describes(Bytes channel) const {
  ByteReader fields(channel);
  fields.read<uint16_t>();
  return names_.contains(fields.read<uint16_t>());
}

std::pair<uint16_t, Topic> Schemas::topic_of(Bytes channel) const {
  if (!describes(channel)) fail_damaged("a channel has no schema");
  ByteReader fields(channel);
  const auto id = fields.read<uint16_t>();
  const std::string& type = names_.at(fields.read<uint16_t>());
  const std::string_view name = as_text(fields.sized());
  Topic topic(name, type, as_text(fields.sized()));
  for (ByteReader pairs(fields.sized()); pairs.remaining() > 0;) {
    const std::string key(as_text(pairs.sized()));
    topic.metadata[key] = as_text(pairs.sized());
  }
  return {id, topic};
}

}  // namespace depthscope::ros::mcap
