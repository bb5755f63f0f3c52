#pragma once

#include <cstring>
#include <memory>
#include <span>
#include <string_view>

#include "core/error.h"

namespace depthscope {

using Bytes = std::span<const std::byte>;

// No image file, message or chunk may be larger.
inline constexpr size_t max_block_bytes = size_t{2} << 30;

inline std::string_view as_text(Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}
inline Bytes as_bytes(std::string_view text) { return std::as_bytes(std::span(text)); }

// Bytes, and what keeps them alive. Copies share them.
struct Blob {
  Bytes bytes;
  std::shared_ptr<const void> owner;

  [[nodiscard]] Blob part(Bytes inside) const { return {inside, owner}; }
};

// Memory of exactly this size, not yet filled. Throws Error past max_block_bytes.
struct Buffer : Blob {
  explicit Buffer(size_t size);
  std::byte* data;
};

// Decoders know the cause and not the file; in_file() adds its name to what they throw.
[[noreturn]] void fail_damaged(std::string_view cause);

template <class Action>
auto in_file(std::string_view name, const Action& action) {
  try {
    return action();
  } catch (const Error& error) {
    fail("{}: {}", name, error.what());
  }
}

template <class T>
T load(const std::byte* unaligned) {
  T value;
  std::memcpy(&value, unaligned, sizeof value);
  return value;
}

// Takes little-endian values from the front of some bytes. Throws Error at their end.
class ByteReader {
 public:
  explicit ByteReader(Bytes bytes) : bytes_(bytes) {}

  Bytes take(size_t count) {
    if (count > remaining()) fail_damaged("a record ends early");
    position_ += count;
    return bytes_.subspan(position_ - count, count);
  }
  template <class T>
  T read() {
    return load<T>(take(sizeof(T)).data());
  }
  // A 32-bit length, then that many bytes.
  Bytes sized() { return take(read<uint32_t>()); }
  Bytes rest() { return take(remaining()); }

  [[nodiscard]] size_t position() const { return position_; }
  [[nodiscard]] size_t remaining() const { return bytes_.size() - position_; }

 private:
  Bytes bytes_;
  size_t position_ = 0;
};

}  // namespace depthscope
