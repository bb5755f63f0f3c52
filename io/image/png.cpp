#include <spng.h>

#include "io/image/plain_png.h"

namespace depthscope {
namespace {

void check(int status) {
  if (status != 0) fail_damaged(fmt::format("PNG: {}", spng_strerror(status)));
}

struct Decoding {
  spng_format format;
  Channels channels;
};

// SPNG_FMT_PNG is the stored layout in the host's byte order.
Decoding choose_decoding(const spng_ihdr& header) {
  switch (header.color_type) {
    case SPNG_COLOR_TYPE_GRAYSCALE:
      return {header.bit_depth < 8 ? SPNG_FMT_G8 : SPNG_FMT_PNG, Channels::grey};
    case SPNG_COLOR_TYPE_TRUECOLOR: return {SPNG_FMT_PNG, Channels::rgb};
    case SPNG_COLOR_TYPE_INDEXED: return {SPNG_FMT_RGB8, Channels::rgb};
    default: return {header.bit_depth == 16 ? SPNG_FMT_RGBA16 : SPNG_FMT_RGBA8, Channels::rgba};
  }
}

using PngContext = std::unique_ptr<spng_ctx, void (*)(spng_ctx*)>;

PngContext open_png(Bytes bytes) {
  // Each chunk's CRC is checked, which makes the Adler sum redundant.
  PngContext context(spng_ctx_new(SPNG_CTX_IGNORE_ADLER32), spng_ctx_free);
  check(spng_set_png_buffer(context.get(), bytes.data(), bytes.size()));
  check(spng_set_chunk_limits(context.get(), size_t{16} << 20, size_t{64} << 20));
  return context;
}

}  // namespace

std::string png_comment(Bytes bytes) {
  const PngContext context = open_png(bytes);
  uint32_t count = 0;
  if (spng_get_text(context.get(), nullptr, &count) != 0) return {};
  std::vector<spng_text> texts(count);
  check(spng_get_text(context.get(), texts.data(), &count));
  for (const spng_text& text : texts)
    if (text.text != nullptr && std::string_view(text.keyword) == "Comment") return text.text;
  return {};
}

Image decode_png(Bytes bytes) {
  const PngContext context = open_png(bytes);
  spng_ihdr header{};
  check(spng_get_ihdr(context.get(), &header));
  const Size size = checked_size(header.width, header.height);
  constexpr size_t best_deflate_ratio = 1032;
  if (size.area() * header.bit_depth / 8 > bytes.size() * best_deflate_ratio)
    fail_damaged(fmt::format("too few bytes for a {}x{} PNG", size.width, size.height));

  const Decoding decoding = choose_decoding(header);
  const Sample sample = header.bit_depth == 16 ? Sample::u16 : Sample::u8;
  const bool is_as_stored =
      decoding.format == SPNG_FMT_PNG || header.color_type == SPNG_COLOR_TYPE_TRUECOLOR_ALPHA;
  if (is_as_stored && header.interlace_method == SPNG_INTERLACE_NONE)
    if (std::optional<Image> plain = decode_plain_png(bytes, {size, sample, decoding.channels}))
      return *plain;
  NewImage image(size, sample, decoding.channels);
  check(spng_decode_image(context.get(), image.data, image.pixels.bytes(), decoding.format, 0));
  check(spng_decode_chunks(context.get()));  // reaches the last chunk's CRC
  return image;
}

}  // namespace depthscope
