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

// Ingests 8-bit colour, a vector at a time.
class ColorShuffle {
 public:
  explicit ColorShuffle(Channels channels) : step_(channel_count(channels)) {
    const bool is_reversed = channels == Channels::bgr || channels == Channels::bgra;
    for (int pixel = 0; pixel < 4; ++pixel)
      for (int c = 0; c < 3; ++c)
        picks_[4 * pixel + c] = pixel * step_ + (step_ == 1 ? 0 : is_reversed ? 2 - c : c);
  }

  // How many of a row's pixels it can take. It reads a little past them.
  [[nodiscard]] int reach(int width) const {
    return greater(width + 4 - divide_up(16, step_), 0) / lanes * lanes;
  }

  HWY_INLINE void run(const uint8_t* pixels, int count, Rgba* out) const {
    const Bytes order = LoadDup128(u8, picks_);
    const int step = step_;
    for (int x = 0; x < count; x += lanes)
      store(opaque(BitCast(u32,
                           TableLookupBytes(load_blocks(u8, pixels + x * step, 4 * step), order))),
            out + x);
  }

 private:
  HWY_ALIGN uint8_t picks_[16] = {};  // shuffles work on 16 bytes, which is four pixels out
  int step_;
};

inline void ingest_color_row(const RawView& raw, int y, Rgba* out) {
  const Channels channels = raw.format.channels;
  const int width = raw.size.width, step = channel_count(channels);
  const ColorShuffle shuffle(channels);
  const auto ingest_bytes = [&](const uint8_t* bytes, int count, Rgba* to) HWY_ATTR {
    shuffle.run(bytes, shuffle.reach(count), to);
    for (int x = shuffle.reach(count); x < count; ++x)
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
