#include "io/image/plain_png.h"

#include <libdeflate.h>

#include <bit>

namespace depthscope {
namespace {

// One pixel, with room for the widest.
using Packed = uint8_t __attribute__((vector_size(8)));
using Wide = int16_t __attribute__((vector_size(16)));

enum class Filter : uint8_t { none, sub, up, average, paeth };

uint32_t big_endian_at(const std::byte* at) { return __builtin_bswap32(load<uint32_t>(at)); }

// The IDAT chunks, joined. Empty unless every chunk up to IEND is whole.
std::string compressed_rows(Bytes file) {
  constexpr size_t signature = 8, framing = 12;
  std::string joined;
  joined.reserve(file.size());
  for (Bytes rest = file.subspan(signature); rest.size() >= framing;) {
    const size_t length = big_endian_at(rest.data());
    if (length > rest.size() - framing ||
        libdeflate_crc32(0, &rest[4], length + 4) != big_endian_at(&rest[8 + length]))
      break;
    const std::string_view type = as_text(rest.subspan(4, 4));
    if (type == "IEND") return joined;
    if (type == "IDAT") joined += as_text(rest.subspan(8, length));
    rest = rest.subspan(framing + length);
  }
  return {};
}

Wide wide_at(const std::byte* at) { return __builtin_convertvector(load<Packed>(at), Wide); }
Wide magnitude(Wide value) { return value > -value ? value : -value; }

Wide paeth(Wide left, Wide above, Wide corner) {
  const Wide from_left = magnitude(above - corner), from_above = magnitude(left - corner);
  const Wide from_corner = magnitude(left + above - corner - corner);
  const Wide from_others = from_above < from_corner ? from_above : from_corner;
  return from_left > from_others ? (from_above > from_corner ? corner : above) : left;
}

// Each pixel depends on the one to its left, so the vectors run across a pixel's bytes.
template <size_t Step, class Predict>
void add_predictions(std::byte* row, const std::byte* previous, size_t count, Predict predict) {
  Wide left{}, corner{};
  for (size_t i = 0; i < count; i += Step) {
    const Wide above = wide_at(previous + i);
    left = (wide_at(row + i) + predict(left, above, corner)) & 255;
    corner = above;
    const auto bytes = std::bit_cast<uint64_t>(__builtin_convertvector(left, Packed));
    std::memcpy(row + i, &bytes, Step);
  }
}

template <size_t Step>
void add_left(uint8_t* row, size_t count) {
  uint8_t left[Step] = {};
  for (size_t i = 0; i < count; i += Step)
    for (size_t k = 0; k < Step; ++k) row[i + k] = left[k] += row[i + k];
}

template <size_t Step>
bool unfilter_row(std::byte* row, const std::byte* previous, size_t count) {
  switch (static_cast<Filter>(row[-1])) {
    case Filter::none: return true;
    case Filter::sub: add_left<Step>(reinterpret_cast<uint8_t*>(row), count); return true;
    case Filter::up:
      for (size_t i = 0; i < count; ++i)
        row[i] = static_cast<std::byte>(static_cast<uint8_t>(row[i]) +
                                        static_cast<uint8_t>(previous[i]));
      return true;
    case Filter::average:
      add_predictions<Step>(row, previous, count,
                            [](Wide left, Wide above, Wide) { return (left + above) >> 1; });
      return true;
    case Filter::paeth:
      add_predictions<Step>(row, previous, count, [](Wide left, Wide above, Wide corner) {
        return paeth(left, above, corner);
      });
      return true;
  }
  return false;
}

auto unfilter_for(size_t pixel_bytes) {
  switch (pixel_bytes) {
    case 1: return unfilter_row<1>;
    case 2: return unfilter_row<2>;
    case 3: return unfilter_row<3>;
    case 4: return unfilter_row<4>;
    case 6: return unfilter_row<6>;
    default: return unfilter_row<8>;
  }
}

}  // namespace

std::optional<Image> decode_plain_png(Bytes file, const RawLayout& layout) {
  const std::string compressed = compressed_rows(file);
  if (compressed.empty()) return std::nullopt;
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!inflater) throw std::bad_alloc();
  // Each row starts with its filter's number.
  const size_t count = layout.row_bytes(), pitch = count + 1, size = pitch * layout.size.height;
  const Buffer rows(size + sizeof(Packed));
  if (libdeflate_zlib_decompress(inflater.get(), compressed.data(), compressed.size(), rows.data,
                                 size, nullptr) != LIBDEFLATE_SUCCESS)
    return std::nullopt;

  NewImage image(layout.size, layout.sample, layout.channels);
  const auto unfilter = unfilter_for(image.pixels.format.pixel_bytes());
  const std::vector<std::byte> zeros(count + sizeof(Packed));
  for (int y = 0; y < layout.size.height; ++y) {
    std::byte* row = rows.data + y * pitch + 1;
    if (!unfilter(row, y == 0 ? zeros.data() : row - pitch, count)) return std::nullopt;
    if (layout.sample == Sample::u8)
      std::memcpy(image.row<std::byte>(y), row, count);
    else
      for (size_t i = 0; i < count / 2; ++i)
        image.row<uint16_t>(y)[i] = __builtin_bswap16(load<uint16_t>(row + 2 * i));
  }
  return image;
}

}  // namespace depthscope
