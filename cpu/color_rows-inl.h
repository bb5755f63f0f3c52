// Turns a stored row into a row of RGBA, for kernels that fuse it.
#if defined(DEPTHSCOPE_CPU_COLOR_ROWS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DEPTHSCOPE_CPU_COLOR_ROWS_INL_H
#undef DEPTHSCOPE_CPU_COLOR_ROWS_INL_H
#else
#define DEPTHSCOPE_CPU_COLOR_ROWS_INL_H
#endif

#include <cstring>
#include "core/passes/ingest.h"
#include "cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {

// Fills each 16 bytes of a vector from `spacing` further on.
template <class Tag>
HWY_INLINE Vec<Tag> load_blocks(Tag tag, const uint8_t* at, int spacing) {
  constexpr int blocks = MaxLanes(Tag()) / 16;
  if constexpr (blocks == 1) {
    return LoadU(tag, at);
  } else {
    constexpr Half<Tag> half;
    return Combine(tag, load_blocks(half, at + blocks / 2 * spacing, spacing),
                   load_blocks(half, at, spacing));
  }
}

// Ingests whole vectors of 8-bit colour, and returns the first column that it left.
inline int shuffle_color_row(const uint8_t* row, int width, Channels channels, Rgba* out) {
  const int step = channel_count(channels);
  const int red = channels == Channels::bgr || channels == Channels::bgra ? 2 : 0;
  // Shuffles work on 16 bytes, which is four pixels out.
  HWY_ALIGN uint8_t picks[16] = {};
  for (int pixel = 0; pixel < 4; ++pixel)
    for (int c = 0; c < 3; ++c)
      picks[4 * pixel + c] = pixel * step + (step == 1 ? 0 : red == 0 ? c : 2 - c);
  const Bytes order = LoadDup128(u8, picks);
  int x = 0;
  for (; (x + lanes - 4) * step + 16 <= width * step; x += lanes) {
    const uint8_t* at = row + x * step;
    store(opaque(BitCast(u32, TableLookupBytes(load_blocks(u8, at, 4 * step), order))), out + x);
  }
  return x;
}

inline void ingest_color_row(const RawView& raw, int y, Rgba* out) {
  const Channels channels = raw.format.channels;
  const int width = raw.size.width, step = channel_count(channels);
  const auto ingest_bytes = [&](const uint8_t* bytes, int count, Rgba* to) HWY_ATTR {
    for (int x = shuffle_color_row(bytes, count, channels, to); x < count; ++x)
      to[x] = ingest_color(bytes + x * step, channels);
  };
  if (raw.format.sample == Sample::u8)
    return ingest_bytes(reinterpret_cast<const uint8_t*>(raw.row(y)), width, out);
  constexpr int chunk = 256;
  constexpr Rebind<uint8_t, decltype(u16)> u8_per_short;
  HWY_ALIGN uint16_t wide[4 * chunk] = {};
  HWY_ALIGN uint8_t narrow[4 * chunk];
  for (int x = 0; x < width; x += chunk) {
    const int count = lesser(chunk, width - x);
    std::memcpy(wide, raw.row(y) + x * step * 2, count * step * 2);
    for (int i = 0; i < count * step; i += short_lanes) {
      // v * 65281 / 2^24 is v / 257, rounded down, for every 16-bit v.
      const auto levels = ShiftRight<8>(MulHigh(Load(u16, wide + i), Set(u16, 65281)));
      Store(DemoteTo(u8_per_short, BitCast(i16, levels)), u8_per_short, narrow + i);
    }
    ingest_bytes(narrow, count, out + x);
  }
}

}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
