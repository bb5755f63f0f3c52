#include "io/image/numbers.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

namespace depthscope {
namespace {

float from_half(uint16_t bits) {
  // With its fields moved into place, it is a float whose exponent is 112 too small.
  const float size = (bits & 0x7C00) == 0x7C00
                         ? ((bits & 0x3FF) == 0 ? INFINITY : NAN)
                         : std::bit_cast<float>((bits & 0x7FFFU) << 13) * 0x1p112F;
  return (bits & 0x8000) != 0 ? -size : size;
}

// The ends of a wider type stand for no reading, as 65535 does in 16 bits.
template <class T>
int32_t narrowed(T value) {
  if (std::in_range<int32_t>(value)) return static_cast<int32_t>(value);
  if (value == std::numeric_limits<T>::max() || value == std::numeric_limits<T>::min()) return 0;
  fail("holds the value {}, and whole numbers are read up to 2147483647; save it as floats", value);
}

struct NumberGrid {
  const Blob& numbers;
  NumberType type;
  Size size;
  Channels channels;
  Strides strides;

  template <class From, class Convert>
  [[nodiscard]] Image converted(Sample sample, const Convert& convert) const {
    NewImage image(size, sample, channels);
    const int count = channel_count(channels);
    for (int y = 0; y < size.height; ++y) {
      auto* out = image.row<decltype(convert(From{}))>(y);
      for (int x = 0; x < size.width; ++x) {
        for (int c = 0; c < count; ++c) {
          const size_t at = y * strides.y + x * strides.x + c * strides.channel;
          auto raw = load<std::array<std::byte, sizeof(From)>>(&numbers.bytes[at * sizeof(From)]);
          if (type.is_big_endian) std::ranges::reverse(raw);
          *out++ = convert(std::bit_cast<From>(raw));
        }
      }
    }
    return image;
  }

  template <class T>
  [[nodiscard]] Image as_it_is(Sample sample) const {
    const size_t count = channel_count(channels);
    if (strides.x != count || (count > 1 && strides.channel != 1) || strides.y < count * size.width)
      return converted<T>(sample, [](T value) { return value; });
    return raw_image(numbers, {size, sample, channels, strides.y * sizeof(T), type.is_big_endian});
  }

  [[nodiscard]] Image from_signed() const {
    switch (type.bytes) {
      case 1:
        return converted<int8_t>(Sample::u8,
                                 [](int8_t v) { return static_cast<uint8_t>(v < 0 ? 0 : v); });
      case 2: return converted<int16_t>(Sample::i32, narrowed<int16_t>);
      case 4: return as_it_is<int32_t>(Sample::i32);
      default: return converted<int64_t>(Sample::i32, narrowed<int64_t>);
    }
  }

  [[nodiscard]] Image from_unsigned() const {
    switch (type.bytes) {
      case 1: return as_it_is<uint8_t>(Sample::u8);
      case 2: return as_it_is<uint16_t>(Sample::u16);
      case 4: return converted<uint32_t>(Sample::i32, narrowed<uint32_t>);
      default: return converted<uint64_t>(Sample::i32, narrowed<uint64_t>);
    }
  }
};

}  // namespace

bool NumberType::is_read() const {
  if (kind == 'b') return bytes == 1;
  return (kind == 'u' || kind == 'i' || (kind == 'f' && bytes > 1)) && std::has_single_bit(bytes) &&
         bytes <= 8;
}

Image image_of_numbers(const Blob& numbers, NumberType type, Size size, Channels channels,
                       Strides strides) {
  const size_t last = (size.height - 1) * strides.y + (size.width - 1) * strides.x +
                      (channel_count(channels) - 1) * strides.channel;
  if (numbers.bytes.size() / type.bytes <= last)
    fail_damaged(fmt::format("{} bytes do not hold {}x{} pixels", numbers.bytes.size(), size.width,
                             size.height));
  const NumberGrid grid{numbers, type, size, channels, strides};
  if (type.kind == 'u') return grid.from_unsigned();
  if (type.kind == 'i') return grid.from_signed();
  if (type.kind == 'b')
    return grid.converted<uint8_t>(
        Sample::u8, [](uint8_t v) { return static_cast<uint8_t>(v == 0 ? 0 : 255); });
  if (type.bytes == 2) return grid.converted<uint16_t>(Sample::f32, from_half);
  return type.bytes == 4 ? grid.as_it_is<float>(Sample::f32) : grid.as_it_is<double>(Sample::f64);
}

}  // namespace depthscope
