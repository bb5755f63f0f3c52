#include "io/image/png_writer.h"

#include <libdeflate.h>

#include "io/support/bytes.h"

// Written here because the PNG libraries compress through zlib, at a fraction of libdeflate's
// speed.
namespace depthscope {
namespace {

void append_big_endian(std::string& out, uint32_t value) {
  for (int shift = 24; shift >= 0; shift -= 8) out += static_cast<char>(value >> shift);
}

void append_chunk(std::string& out, std::string_view type, std::string_view data) {
  append_big_endian(out, data.size());
  const size_t start = out.size();
  out.append(type).append(data);
  append_big_endian(out, libdeflate_crc32(0, out.data() + start, out.size() - start));
}

std::string header_of(const RawView& pixels) {
  const int channels = channel_count(pixels.format.channels);
  std::string header;
  append_big_endian(header, pixels.size.width);
  append_big_endian(header, pixels.size.height);
  header += static_cast<char>(8 * sample_bytes(pixels.format.sample));
  header += static_cast<char>(channels == 1 ? 0 : channels == 3 ? 2 : 6);
  return header.append(3, '\0');
}

// The Sub filter: each byte less that of the pixel to its left.
void filter_row(const uint8_t* __restrict in, uint8_t* __restrict out, size_t count, size_t step) {
  std::memcpy(out, in, step);
  for (size_t i = step; i < count; ++i) out[i] = in[i] - in[i - step];
}

void swap_pairs(uint8_t* bytes, size_t count) {
  for (size_t i = 0; i < count / 2; ++i) std::swap(bytes[2 * i], bytes[2 * i + 1]);
}

Buffer filtered_rows(const RawView& pixels) {
  const size_t count = pixels.row_bytes();
  Buffer rows((count + 1) * pixels.size.height);
  auto* out = reinterpret_cast<uint8_t*>(rows.data);
  for (int y = 0; y < pixels.size.height; ++y, out += count) {
    *out++ = 1;
    filter_row(reinterpret_cast<const uint8_t*>(pixels.row(y)), out, count,
               pixels.format.pixel_bytes());
    if (pixels.format.sample == Sample::u16) swap_pairs(out, count);
  }
  return rows;
}

}  // namespace

std::string encode_png(const RawView& pixels, const std::string& comment) {
  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
      libdeflate_alloc_compressor(1), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  const Buffer rows = filtered_rows(pixels);
  const Buffer packed(libdeflate_zlib_compress_bound(compressor.get(), rows.bytes.size()));
  const size_t packed_size = libdeflate_zlib_compress(
      compressor.get(), rows.data, rows.bytes.size(), packed.data, packed.bytes.size());

  std::string file = "\x89PNG\r\n\x1A\n";
  file.reserve(packed_size + comment.size() + 100);
  append_chunk(file, "IHDR", header_of(pixels));
  if (!comment.empty()) append_chunk(file, "tEXt", std::string("Comment") + '\0' + comment);
  append_chunk(file, "IDAT", as_text(packed.bytes.first(packed_size)));
  append_chunk(file, "IEND", "");
  return file;
}

}  // namespace depthscope
