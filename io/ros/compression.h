#pragma once

#include "io/support/bytes.h"

namespace depthscope::ros {

enum class Compression { none, lz4, zstd, bz2 };

// From a chunk's header, in ROS 1's words or MCAP's. Throws Error for any other.
Compression compression_named(std::string_view name);

// As much as can be unpacked from data that may be cut short, up to `most_bytes`. Memory grows with
// what comes out, and not with what a header claims.
Blob unpack_up_to(Compression compression, const Blob& packed, uint64_t most_bytes);
// Throws Error unless the size is right, and the checksum too where it is not 0.
Blob unpack(Compression compression, const Blob& packed, uint64_t size, uint32_t crc);

std::string pack_zstd(Bytes bytes);
uint32_t crc32_of(Bytes bytes);

}  // namespace depthscope::ros
