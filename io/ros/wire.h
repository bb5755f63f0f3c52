#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include "io/ros/topic.h"
#include "io/support/bytes.h"

namespace depthscope::ros {

inline constexpr int64_t ns_per_second = 1'000'000'000;

struct Header {
  int64_t stamp_ns = 0;
  std::string_view frame_id;
};

// Takes the fields of a message in order. Throws Error at its end.
class MessageReader {
 public:
  MessageReader(Bytes message, Wire wire) : bytes_(message), wire_(wire) {
    if (wire == Wire::ros1) return;
    const auto kind = static_cast<int>(bytes_.take(4)[1]);
    if (kind > 1) fail_damaged("a message is not plain CDR");
    is_big_endian_ = kind == 0;
  }

  template <class T>
  T read() {
    // CDR aligns each value, counting from the end of its four-byte preamble.
    if (wire_ == Wire::cdr) bytes_.take((4 - bytes_.position()) % sizeof(T));
    auto raw = bytes_.read<std::array<std::byte, sizeof(T)>>();
    if (is_big_endian_) std::ranges::reverse(raw);
    return std::bit_cast<T>(raw);
  }
  template <size_t Count>
  std::array<double, Count> doubles() {
    std::array<double, Count> values{};
    for (double& value : values) value = read<double>();
    return values;
  }
  Bytes bytes() { return bytes_.take(read<uint32_t>()); }
  std::string_view text() {
    const std::string_view stored = as_text(bytes());
    return stored.substr(0, stored.find('\0'));
  }

  // The start of a header, which lies within a message's first `stamp_bytes`.
  static constexpr size_t stamp_bytes = 12;
  int64_t stamp_ns(Content content = Content::image) {
    // The sequence number, which Foxglove's messages do without.
    if (wire_ == Wire::ros1 && content != Content::foxglove_video) read<uint32_t>();
    const int64_t seconds = wire_ == Wire::ros1 ? int64_t{read<uint32_t>()} : read<int32_t>();
    return seconds * ns_per_second + read<uint32_t>();
  }
  Header header(Content content = Content::image) { return {stamp_ns(content), text()}; }

  [[nodiscard]] size_t remaining() const { return bytes_.remaining(); }

 private:
  ByteReader bytes_;
  Wire wire_;
  bool is_big_endian_ = false;
};

}  // namespace depthscope::ros
