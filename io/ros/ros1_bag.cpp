#include "io/ros/chunked_file.h"
#include "io/ros/wire.h"

namespace depthscope::ros {
namespace {

constexpr std::string_view bag_magic = "#ROSBAG V2.0\n";

enum class BagOp : uint8_t { message = 2, index = 4, chunk = 5, connection = 7 };

// A list of name=value pairs, each after its length.
std::optional<Bytes> find_field(Bytes fields, std::string_view name) {
  for (ByteReader list(fields); list.remaining() > 0;) {
    const Bytes pair = list.sized();
    if (pair.size() > name.size() && as_text(pair).starts_with(name) &&
        as_text(pair)[name.size()] == '=')
      return pair.subspan(name.size() + 1);
  }
  return std::nullopt;
}

Bytes field(Bytes fields, std::string_view name) {
  if (const std::optional<Bytes> found = find_field(fields, name)) return *found;
  fail_damaged(fmt::format("a record has no '{}'", name));
}

uint64_t read_time_ns(ByteReader& bytes) {
  const uint64_t seconds = bytes.read<uint32_t>();
  return seconds * ns_per_second + bytes.read<uint32_t>();
}

struct BagRecord {
  Blob header;
  uint64_t data_at = 0, data_bytes = 0;

  template <class T>
  [[nodiscard]] T get(std::string_view name) const {
    return ByteReader(field(header.bytes, name)).read<T>();
  }
  [[nodiscard]] BagOp op() const { return get<BagOp>("op"); }
  [[nodiscard]] uint64_t end() const { return data_at + data_bytes; }
};

class Ros1File final : public ChunkedFile {
 public:
  Ros1File(const Path& path, Bag& bag) : ChunkedFile(path, bag) {}

  bool index() {
    Cursor file(*this, whole_file);
    if (!file.holds(0, bag_magic.size()) ||
        as_text(file.at(0, bag_magic.size()).bytes) != bag_magic)
      fail("is not a ROS bag of version 2.0; `rosbag fix` converts older ones");
    const BagRecord header = record_at(file, bag_magic.size());
    if (find_field(header.header.bytes, "encryptor"))
      fail("is encrypted; `rosbag decrypt` makes a copy that opens");
    const auto summary_at = header.get<uint64_t>("index_pos");
    const bool has_summary = summary_at != 0 && read_summary(file, summary_at, header);
    return walk(header.end(), [&](uint64_t at) { read_chunks(file, at, summary_at); }) &&
           has_summary;
  }

  [[nodiscard]] Blob read(const Message& message, size_t most_bytes) const override {
    Cursor chunk(*this, message.chunk);
    BagRecord record = record_at(chunk, message.offset);
    // Some writers point at the connection record before a topic's first message.
    if (record.op() == BagOp::connection) record = record_at(chunk, record.end());
    if (record.op() != BagOp::message) fail_damaged("its index does not point at a message");
    return payload(message.chunk, record.data_at, record.data_bytes, most_bytes);
  }

 private:
  static BagRecord record_at(Cursor& cursor, uint64_t at) {
    constexpr uint32_t max_header_bytes = 1 << 20;
    const auto length = load<uint32_t>(cursor.at(at, 4).bytes.data());
    if (length > max_header_bytes) fail_damaged("a record's header is too long");
    return {cursor.at(at + 4, length), at + 8 + length,
            load<uint32_t>(cursor.at(at + 4 + length, 4).bytes.data())};
  }

  void add_connection(Cursor& cursor, const BagRecord& record) {
    const Blob fields = cursor.at(record.data_at, record.data_bytes);
    declare(record.get<uint32_t>("conn"), Topic(as_text(field(record.header.bytes, "topic")),
                                                as_text(field(fields.bytes, "type")), "ros1"));
  }

  bool read_summary(Cursor& file, uint64_t at, const BagRecord& header) {
    try {
      const uint64_t connections = header.get<uint32_t>("conn_count");
      for (uint64_t i = 0; i < connections + header.get<uint32_t>("chunk_count"); ++i) {
        const BagRecord record = record_at(file, at);
        file.require(record.data_at, record.data_bytes);
        if (i < connections)
          add_connection(file, record);
        else
          list_chunk(record.get<uint64_t>("chunk_pos"));
        at = record.end();
      }
      return true;
    } catch (const Error&) {
      return false;
    }
  }

  void read_chunks(Cursor& file, uint64_t at, uint64_t summary_at) {
    while (at != summary_at) {
      const BagRecord record = record_at(file, at);
      at = record.end();
      if (record.op() == BagOp::index) {
        add_index(file, record);
        continue;
      }
      if (record.op() != BagOp::chunk) fail_damaged("a record is out of place");
      end_chunk(true);
      // A chunk's sizes stay 0 until it is finished, and it then runs to the end of the file.
      const bool is_finished = record.data_bytes > 0;
      begin_chunk({record.data_at, is_finished ? record.data_bytes : UINT64_MAX,
                   record.get<uint32_t>("size"),
                   compression_named(as_text(field(record.header.bytes, "compression")))});
      if (!is_finished) fail_damaged("a chunk was never finished");
    }
  }

  void add_index(Cursor& file, const BagRecord& record) {
    const auto connection = record.get<uint32_t>("conn");
    const Blob entries = file.at(record.data_at, record.data_bytes);
    for (ByteReader list(entries.bytes); list.remaining() > 0;) {
      const uint64_t time = read_time_ns(list);
      add_indexed(connection, time, list.read<uint32_t>());
    }
  }

  void scan(size_t chunk, bool adds_messages) override {
    Cursor cursor(*this, chunk);
    for (uint64_t at = 0; cursor.holds(at, 1);) {
      const BagRecord record = record_at(cursor, at);
      cursor.require(record.data_at, record.data_bytes);
      if (record.op() == BagOp::connection) add_connection(cursor, record);
      if (record.op() == BagOp::message && adds_messages) {
        ByteReader time(field(record.header.bytes, "time"));
        add_message(record.get<uint32_t>("conn"), read_time_ns(time), chunk, at);
      }
      at = record.end();
    }
  }
};

}  // namespace

bool index_ros1_bag(const Path& path, Bag& bag) { return bag.add<Ros1File>(path).index(); }

}  // namespace depthscope::ros
