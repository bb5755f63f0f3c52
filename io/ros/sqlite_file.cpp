#include <sqlite3.h>

#include <algorithm>

#include "io/ros/bag.h"

namespace depthscope::ros {
namespace {

using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

std::string_view text_at(const Statement& row, int column) {
  const unsigned char* text = sqlite3_column_text(row.get(), column);
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

// An immutable database gets no lock files beside it, but ignores the write-ahead log in which a
// killed recorder leaves its last messages.
std::string uri_of(const Path& path) {
  std::string uri = "file:";
  for (const unsigned char letter : path.native()) uri += fmt::format("%{:02x}", letter);
  std::error_code absent;
  const uintmax_t logged = std::filesystem::file_size(path.native() + "-wal", absent);
  return uri + (absent || logged == 0 ? "?immutable=1" : "");
}

class SqliteFile final : public Store {
 public:
  SqliteFile(const Path& path, Bag& bag) : bag_(bag), file_(path) {
    sqlite3* opened = nullptr;
    const int status = sqlite3_open_v2(uri_of(path).c_str(), &opened,
                                       SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, nullptr);
    database_.reset(opened);
    check(status);
    sqlite3_db_config(opened, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);
    // This makes SQLite read a file that is shorter than its header says.
    sqlite3_db_config(opened, SQLITE_DBCONFIG_WRITABLE_SCHEMA, 1, nullptr);
  }

  bool index() {
    std::map<int64_t, BagTopic*> topics;
    const Statement names = prepare("SELECT id, name, type, serialization_format FROM topics");
    while (sqlite3_step(names.get()) == SQLITE_ROW)
      topics[sqlite3_column_int64(names.get(), 0)] =
          bag_.declare(Topic(text_at(names, 1), text_at(names, 2), text_at(names, 3)));

    const bool is_cut = ends_early();
    const Statement rows = prepare("SELECT id, topic_id, timestamp FROM messages ORDER BY id");
    int status = 0;
    while ((status = sqlite3_step(rows.get())) == SQLITE_ROW) {
      BagTopic* topic = topics[sqlite3_column_int64(rows.get(), 1)];
      if (topic == nullptr) continue;
      const int64_t time = std::clamp<int64_t>(sqlite3_column_int64(rows.get(), 2), 0, max_time_ns);
      topic->messages.push_back(
          {this, time, 0, static_cast<uint64_t>(sqlite3_column_int64(rows.get(), 0))});
    }
    if (is_cut)
      for (const auto& [id, topic] : topics)
        if (topic != nullptr) drop_cut_messages(topic->messages);
    return status == SQLITE_DONE && !is_cut;
  }

  [[nodiscard]] Blob read(const Message& message, size_t most_bytes) const override {
    const std::scoped_lock lock(mutex_);
    sqlite3_blob* opened = nullptr;
    check(sqlite3_blob_open(database_.get(), "main", "messages", "data",
                            static_cast<int64_t>(message.offset), 0, &opened));
    const std::unique_ptr<sqlite3_blob, int (*)(sqlite3_blob*)> blob(opened, sqlite3_blob_close);
    Buffer bytes(std::min<size_t>(sqlite3_blob_bytes(opened), most_bytes));
    check(sqlite3_blob_read(opened, bytes.data, static_cast<int>(bytes.bytes.size()), 0));
    return bytes;
  }

  [[nodiscard]] size_t cost_of_peek(const Message& /*message*/) const override {
    return cost_of_disk_read;
  }

 private:
  static void check(int status) {
    if (status != SQLITE_OK) fail_damaged(fmt::format("SQLite: {}", sqlite3_errstr(status)));
  }

  Statement prepare(const char* query) {
    sqlite3_stmt* made = nullptr;
    const int status = sqlite3_prepare_v2(database_.get(), query, -1, &made, nullptr);
    if (status == SQLITE_ERROR) fail("is a database but not a ROS 2 bag; open a recording");
    check(status);
    return {made, sqlite3_finalize};
  }

  // The header gives the size and the number of pages, big-endian.
  [[nodiscard]] bool ends_early() const {
    const Buffer header = file_.read(0, 32);
    const uint64_t stated = __builtin_bswap16(load<uint16_t>(header.data + 16));
    const uint64_t page_bytes = stated == 1 ? 65536 : stated;
    return file_.size() < page_bytes * __builtin_bswap32(load<uint32_t>(header.data + 28));
  }

  // A row may be there while the pages that hold its data are not.
  void drop_cut_messages(std::vector<Message>& messages) const {
    while (!messages.empty() && messages.back().store == this) {
      try {
        static_cast<void>(read(messages.back(), SIZE_MAX));
        return;
      } catch (const Error&) {
        messages.pop_back();
      }
    }
  }

  Bag& bag_;
  File file_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> database_{nullptr, sqlite3_close};
  mutable std::mutex mutex_;
};

}  // namespace

bool index_sqlite(const Path& path, Bag& bag) { return bag.add<SqliteFile>(path).index(); }

}  // namespace depthscope::ros
