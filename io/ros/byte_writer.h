#pragma once

#include <string>

#include "io/support/bytes.h"

namespace depthscope::ros {

// The inverse of ByteReader.
struct ByteWriter {
  template <class T>
  ByteWriter& put(T value) {
    return append({reinterpret_cast<const char*>(&value), sizeof value});
  }
  ByteWriter& append(std::string_view more) {
    bytes += more;
    return *this;
  }
  // A 32-bit length, then the bytes.
  ByteWriter& sized(std::string_view more) { return put<uint32_t>(more.size()).append(more); }

  std::string bytes;
};

}  // namespace depthscope::ros
