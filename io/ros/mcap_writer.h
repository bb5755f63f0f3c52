#pragma once

#include <functional>

#include "io/ros/byte_writer.h"
#include "io/ros/mcap.h"

namespace depthscope::ros::mcap {

// Whole records.
std::string schema_record(uint16_t id, std::string_view type, std::string_view definition);
std::string channel_record(uint16_t id, uint16_t schema, std::string_view topic,
                           const std::map<std::string, std::string>& metadata);

// A chunk being filled.
class ChunkWriter {
 public:
  void add(uint16_t channel, uint32_t sequence, uint64_t time_ns, std::string_view message);
  // The slow part, which may run on any thread. Nothing is added after it.
  void seal(bool compresses);

  [[nodiscard]] size_t bytes() const { return records_.bytes.size(); }

 private:
  friend class Writer;

  ByteWriter records_;
  std::map<uint16_t, ByteWriter> indexes_;
  uint64_t first_ns_ = UINT64_MAX, last_ns_ = 0, unpacked_bytes_ = 0;
  uint32_t crc_ = 0;
  std::string_view compression_;
};

// Lays records out as a file with the ROS 2 profile. Each call hands `output` whole records, so
// that what has been output is readable at any moment.
class Writer {
 public:
  using Output = std::function<void(std::initializer_list<std::string_view>)>;
  explicit Writer(Output output);

  void attach(std::string_view name, std::string_view media_type, std::string_view contents);
  // A Schema or Channel record.
  void declare(const std::string& declaration);
  void write(const ChunkWriter& sealed);
  // Writes the summary.
  void finish();

 private:
  void emit(std::initializer_list<std::string_view> parts);

  Output output_;
  uint64_t position_ = 0, first_ns_ = UINT64_MAX, last_ns_ = 0;
  std::map<Op, std::vector<std::string>> summary_;
  std::map<uint16_t, uint64_t> message_counts_;
};

}  // namespace depthscope::ros::mcap
