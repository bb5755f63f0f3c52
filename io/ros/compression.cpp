#include "io/ros/compression.h"

#include <bzlib.h>
#include <libdeflate.h>
#include <lz4frame.h>
#include <zstd.h>

#include <algorithm>

namespace depthscope::ros {
namespace {

// One call of a streaming decoder. Nothing taken and nothing given means that it is stuck.
struct Step {
  size_t taken = 0, given = 0;
};

template <class Decode>
Blob run_decoder(Bytes packed, size_t most_bytes, const Decode& decode) {
  constexpr size_t least_room = size_t{64} << 10;
  Buffer out(std::min(most_bytes, std::max(least_room, 8 * packed.size())));
  size_t filled = 0;
  while (filled < most_bytes) {
    if (filled == out.bytes.size()) {
      const Buffer larger(std::min(most_bytes, 4 * filled));
      std::memcpy(larger.data, out.data, filled);
      out = larger;
    }
    const Step step = decode(packed, std::span(out.data + filled, out.bytes.size() - filled));
    if (step.taken == 0 && step.given == 0) break;
    packed = packed.subspan(step.taken);
    filled += step.given;
  }
  return out.part(out.bytes.first(filled));
}

Blob unpack_zstd(Bytes packed, size_t most_bytes) {
  const std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> context(ZSTD_createDCtx(),
                                                                   ZSTD_freeDCtx);
  return run_decoder(packed, most_bytes, [&](Bytes from, std::span<std::byte> to) {
    ZSTD_inBuffer in{from.data(), from.size(), 0};
    ZSTD_outBuffer out{to.data(), to.size(), 0};
    const bool failed = ZSTD_isError(ZSTD_decompressStream(context.get(), &out, &in)) != 0;
    return failed ? Step{} : Step{in.pos, out.pos};
  });
}

Blob unpack_lz4(Bytes packed, size_t most_bytes) {
  LZ4F_dctx* made = nullptr;
  if (LZ4F_isError(LZ4F_createDecompressionContext(&made, LZ4F_VERSION)) != 0)
    throw std::bad_alloc();
  const std::unique_ptr<LZ4F_dctx, size_t (*)(LZ4F_dctx*)> context(made,
                                                                   LZ4F_freeDecompressionContext);
  return run_decoder(packed, most_bytes, [&](Bytes from, std::span<std::byte> to) {
    Step step{from.size(), to.size()};
    const size_t status =
        LZ4F_decompress(context.get(), to.data(), &step.given, from.data(), &step.taken, nullptr);
    return LZ4F_isError(status) != 0 ? Step{} : step;
  });
}

Blob unpack_bz2(Bytes packed, size_t most_bytes) {
  bz_stream stream{};
  if (BZ2_bzDecompressInit(&stream, 0, 0) != BZ_OK) throw std::bad_alloc();
  const std::unique_ptr<bz_stream, int (*)(bz_stream*)> guard(&stream, BZ2_bzDecompressEnd);
  return run_decoder(packed, most_bytes, [&](Bytes from, std::span<std::byte> to) {
    stream.next_in = const_cast<char*>(as_text(from).data());
    stream.avail_in = from.size();
    stream.next_out = reinterpret_cast<char*>(to.data());
    stream.avail_out = to.size();
    if (BZ2_bzDecompress(&stream) < 0) return Step{};
    return Step{from.size() - stream.avail_in, to.size() - stream.avail_out};
  });
}

}  // namespace

Compression compression_named(std::string_view name) {
  if (name.empty() || name == "none") return Compression::none;
  if (name == "lz4") return Compression::lz4;
  if (name == "zstd") return Compression::zstd;
  if (name == "bz2") return Compression::bz2;
  fail("is compressed with '{}', which depthscope does not read; use lz4, zstd or bz2",
       name.substr(0, 20));
}

Blob unpack_up_to(Compression compression, const Blob& packed, uint64_t most_bytes) {
  const size_t most = std::min(most_bytes, max_block_bytes);
  switch (compression) {
    case Compression::lz4: return unpack_lz4(packed.bytes, most);
    case Compression::zstd: return unpack_zstd(packed.bytes, most);
    case Compression::bz2: return unpack_bz2(packed.bytes, most);
    case Compression::none: break;
  }
  return packed.part(packed.bytes.first(std::min(most, packed.bytes.size())));
}

Blob unpack(Compression compression, const Blob& packed, uint64_t size, uint32_t crc) {
  if (size > max_block_bytes)
    fail_damaged(fmt::format("a chunk claims {} bytes, past the limit of {} GiB", size,
                             max_block_bytes >> 30));
  // With a byte to spare, a decoder goes on to check its own sum, and too much data shows.
  const Blob whole = unpack_up_to(compression, packed, size + 1);
  if (whole.bytes.size() != size) fail_damaged("a chunk does not unpack");
  if (crc != 0 && crc32_of(whole.bytes) != crc) fail_damaged("a chunk fails its checksum");
  return whole;
}

std::string pack_zstd(Bytes bytes) {
  std::string packed(ZSTD_compressBound(bytes.size()), '\0');
  const size_t size = ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), 1);
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();
  packed.resize(size);
  return packed;
}

uint32_t crc32_of(Bytes bytes) { return libdeflate_crc32(0, bytes.data(), bytes.size()); }

}  // namespace depthscope::ros
