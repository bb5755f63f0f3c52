#include "io/ros/mcap_writer.h"

#include <algorithm>

namespace depthscope::ros::mcap {
namespace {

constexpr size_t index_entry_bytes = 16;

std::string prefix(Op op, uint64_t length) { return ByteWriter().put(op).put(length).bytes; }

std::string record(Op op, const ByteWriter& body) {
  return prefix(op, body.bytes.size()) + body.bytes;
}

}  // namespace

std::string schema_record(uint16_t id, std::string_view type, std::string_view definition) {
  return record(Op::schema, ByteWriter().put(id).sized(type).sized("ros2msg").sized(definition));
}

std::string channel_record(uint16_t id, uint16_t schema, std::string_view topic,
                           const std::map<std::string, std::string>& metadata) {
  ByteWriter pairs;
  for (const auto& [key, value] : metadata) pairs.sized(key).sized(value);
  return record(Op::channel,
                ByteWriter().put(id).put(schema).sized(topic).sized("cdr").sized(pairs.bytes));
}

void ChunkWriter::add(uint16_t channel, uint32_t sequence, uint64_t time_ns,
                      std::string_view message) {
  indexes_[channel].put(time_ns).put<uint64_t>(bytes());
  first_ns_ = std::min(first_ns_, time_ns);
  last_ns_ = std::max(last_ns_, time_ns);
  records_.append(prefix(Op::message, MessageHeader::bytes + message.size()));
  records_.put(channel).put(sequence).put(time_ns).put(time_ns).append(message);
}

void ChunkWriter::seal(bool compresses) {
  unpacked_bytes_ = bytes();
  crc_ = crc32_of(as_bytes(records_.bytes));
  if (!compresses) return;
  compression_ = "zstd";
  records_.bytes = pack_zstd(as_bytes(records_.bytes));
}

Writer::Writer(Output output) : output_(std::move(output)) {
  emit({magic, record(Op::header, ByteWriter().sized("ros2").sized("depthscope"))});
}

void Writer::attach(std::string_view name, std::string_view media_type, std::string_view contents) {
  constexpr uint64_t no_time = 0;
  const uint64_t size = contents.size();
  ByteWriter body;
  body.put(no_time).put(no_time).sized(name).sized(media_type).put(size).append(contents);
  const std::string whole = record(Op::attachment, body.put(crc32_of(as_bytes(body.bytes))));
  ByteWriter index;
  index.put(position_).put<uint64_t>(whole.size()).put(no_time).put(no_time).put(size);
  emit({whole});
  summary_[Op::attachment_index].push_back(
      record(Op::attachment_index, index.sized(name).sized(media_type)));
}

void Writer::declare(const std::string& declaration) {
  emit({declaration});
  summary_[static_cast<Op>(declaration[0])].push_back(declaration);
}

void Writer::write(const ChunkWriter& sealed) {
  const uint64_t start = position_, packed_bytes = sealed.bytes();
  ByteWriter head;
  head.put(sealed.first_ns_).put(sealed.last_ns_).put(sealed.unpacked_bytes_).put(sealed.crc_);
  head.sized(sealed.compression_).put(packed_bytes);
  const uint64_t length = Prefix::bytes + head.bytes.size() + packed_bytes;

  ByteWriter indexes, offsets;
  for (const auto& [channel, entries] : sealed.indexes_) {
    offsets.put(channel).put<uint64_t>(start + length + indexes.bytes.size());
    indexes.append(record(Op::message_index, ByteWriter().put(channel).sized(entries.bytes)));
    message_counts_[channel] += entries.bytes.size() / index_entry_bytes;
  }
  emit({prefix(Op::chunk, length - Prefix::bytes) + head.bytes, sealed.records_.bytes,
        indexes.bytes});

  ByteWriter index;
  index.put(sealed.first_ns_).put(sealed.last_ns_).put(start).put(length).sized(offsets.bytes);
  index.put<uint64_t>(indexes.bytes.size()).sized(sealed.compression_);
  summary_[Op::chunk_index].push_back(
      record(Op::chunk_index, index.put(packed_bytes).put(sealed.unpacked_bytes_)));
  first_ns_ = std::min(first_ns_, sealed.first_ns_);
  last_ns_ = std::max(last_ns_, sealed.last_ns_);
}

void Writer::finish() {
  uint64_t messages = 0;
  ByteWriter counts, statistics;
  for (const auto& [channel, count] : message_counts_) {
    messages += count;
    counts.put(channel).put(count);
  }
  statistics.put(messages).put<uint16_t>(summary_[Op::schema].size());
  statistics.put<uint32_t>(summary_[Op::channel].size());
  statistics.put<uint32_t>(summary_[Op::attachment_index].size());
  statistics.put<uint32_t>(0).put<uint32_t>(summary_[Op::chunk_index].size());
  statistics.put(std::min(first_ns_, last_ns_)).put(last_ns_).sized(counts.bytes);
  summary_[Op::statistics] = {record(Op::statistics, statistics)};

  // Each chunk has a checksum, so the data as a whole gets none.
  const std::string data_end = record(Op::data_end, ByteWriter().put<uint32_t>(0));
  const uint64_t start = position_ + data_end.size();
  ByteWriter tail, offsets;
  for (const auto& [op, records] : summary_) {
    if (records.empty()) continue;
    const uint64_t group = tail.bytes.size();
    for (const std::string& one : records) tail.append(one);
    offsets.append(record(Op::summary_offset,
                          ByteWriter().put(op).put(start + group).put(tail.bytes.size() - group)));
  }
  const uint64_t offsets_start = start + tail.bytes.size();
  tail.append(offsets.bytes).append(prefix(Op::footer, footer_length));
  tail.put(start).put(offsets_start);
  emit({data_end, tail.put(crc32_of(as_bytes(tail.bytes))).bytes, magic});
}

void Writer::emit(std::initializer_list<std::string_view> parts) {
  output_(parts);
  for (const std::string_view part : parts) position_ += part.size();
}

}  // namespace depthscope::ros::mcap
