// The blur of a colour plane.
//
// A plain convolution is held back by its loads, two for each tap. Here four neighbouring results
// are made at once, so that each load serves all four. Down the image those are four rows. Across
// it, a row is first dealt into four phases, by x % 4, which makes neighbours whole vectors too.
// Each channel has vectors of its own, and alpha is left out.
#if defined(DEPTHSCOPE_CPU_COLOR_BLUR_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DEPTHSCOPE_CPU_COLOR_BLUR_INL_H
#undef DEPTHSCOPE_CPU_COLOR_BLUR_INL_H
#else
#define DEPTHSCOPE_CPU_COLOR_BLUR_INL_H
#endif

#include <array>
#include <bit>
#include "core/passes/blur.h"
#include "cpu/color_rows-inl.h"
#include "cpu/kernel.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE::color_blur {

constexpr int phases = 4, colors = 3;
// A group is the pixels that fill a vector for each phase. Rows are padded to whole groups.
constexpr CappedTag<int16_t, row_padding / phases> tag;
constexpr Repartition<uint8_t, decltype(tag)> byte_tag;
constexpr int count = MaxLanes(tag), group_width = phases * count;
constexpr int group_shorts = colors * group_width;
using Levels = Vec<decltype(tag)>;

HWY_INLINE Levels weighed(Levels values, Levels weights) {
  return MulFixedPoint15(values, weights);
}
HWY_INLINE Levels low_bytes(Levels pairs) { return And(pairs, Set(tag, 255)); }
HWY_INLINE Levels high_bytes(Levels pairs) {
  return BitCast(tag, ShiftRight<8>(BitCast(RebindToUnsigned<decltype(tag)>(), pairs)));
}

// Three rounds transpose the 8 by 8 shorts in each 16 bytes of the vectors.
HWY_INLINE void riffle(const Levels (&from)[8], Levels (&to)[8]) {
#pragma GCC unroll 4
  for (int i = 0; i < 4; ++i) {
    to[2 * i] = InterleaveLower(tag, from[i], from[i + 4]);
    to[2 * i + 1] = InterleaveUpper(tag, from[i], from[i + 4]);
  }
}

HWY_INLINE void transpose(Levels (&from)[8], Levels (&to)[8]) {
  riffle(from, to);
  riffle(to, from);
  riffle(from, to);
}

// Calls take(phase, channel, levels) for a group of pixels, in fixed point.
template <class Take>
HWY_INLINE void deal(const Rgba* pixels, const Take& take) {
  Levels packed[8], pairs[8];
#pragma GCC unroll 8
  for (int i = 0; i < 8; ++i)
    packed[i] = BitCast(tag, load_blocks(byte_tag, &pixels[phases * i].r, 8 * 16));
  transpose(packed, pairs);
#pragma GCC unroll 4
  for (int phase = 0; phase < phases; ++phase) {
    take(phase, 0, ShiftLeft<Blur::fraction_bits>(low_bytes(pairs[2 * phase])));
    take(phase, 1, ShiftLeft<Blur::fraction_bits>(high_bytes(pairs[2 * phase])));
    take(phase, 2, ShiftLeft<Blur::fraction_bits>(low_bytes(pairs[2 * phase + 1])));
  }
}

template <class Tag>
HWY_INLINE void store_blocks(Vec<Tag> bytes, Tag whole, uint8_t* at, int spacing) {
  if constexpr (MaxLanes(Tag()) == 16) {
    StoreU(bytes, whole, at);
  } else {
    constexpr Half<Tag> half;
    StoreU(LowerHalf(half, bytes), half, at);
    StoreU(UpperHalf(half, bytes), half, at + spacing);
  }
}

// Where a phase of a channel lies in a group of shorts.
constexpr int place(int phase, int channel) { return (phase * colors + channel) * count; }

// The way back, rounding to levels.
HWY_INLINE void gather(const int16_t* group, Rgba* pixels) {
  const auto level = [&](int phase, int channel) HWY_ATTR {
    return weighed(Load(tag, group + place(phase, channel)),
                   Set(tag, 1 << (15 - Blur::fraction_bits)));
  };
  Levels pairs[8], packed[8];
#pragma GCC unroll 4
  for (int phase = 0; phase < phases; ++phase) {
    pairs[2 * phase] = Or(level(phase, 0), ShiftLeft<8>(level(phase, 1)));
    pairs[2 * phase + 1] = Or(level(phase, 2), Set(tag, -256));
  }
  transpose(pairs, packed);
#pragma GCC unroll 8
  for (int i = 0; i < 8; ++i)
    store_blocks(BitCast(byte_tag, packed[i]), byte_tag, &pixels[phases * i].r, 8 * 16);
}

// Four neighbours. They have names, since GCC would keep an array in memory.
struct Four {
  Levels a, b, c, d;
};

HWY_INLINE void add_tap(Levels& sum, Levels before, Levels after, Levels weight) {
  sum = Add(sum, weighed(Add(before, after), weight));
#if HWY_ARCH_X86
  // Otherwise GCC puts off the additions, and runs out of registers.
  asm volatile("" : "+v"(sum.raw));
#endif
}

// Two windows that slide apart from the results, a tap at a time.
struct Windows {
  Four sums, before, after;

  HWY_INLINE void slide(Levels earlier, Levels later, Levels weight) {
    before = {earlier, before.a, before.b, before.c};
    after = {after.b, after.c, after.d, later};
    add_tap(sums.d, before.d, after.d, weight);
    add_tap(sums.a, before.a, after.a, weight);
    add_tap(sums.b, before.b, after.b, weight);
    add_tap(sums.c, before.c, after.c, weight);
  }
};

// Makes results 0 to 3 from positions -radius to 3 + radius. at(base, offset) loads position
// base + offset, where `base` is a multiple of 4. `weights` has a vector for each tap.
template <class At>
HWY_INLINE Four convolve_four(const At& at, const int16_t* weights, ptrdiff_t radius) {
  const Levels a = at(0, 0), b = at(0, 1), c = at(0, 2), d = at(0, 3), middle = Load(tag, weights);
  Windows windows{{weighed(a, middle), weighed(b, middle), weighed(c, middle), weighed(d, middle)},
                  {a, b, c, d},
                  {a, b, c, d}};
  ptrdiff_t done = 0;
  for (; done + 4 <= radius; done += 4) {
#pragma GCC unroll 4
    for (int k = 1; k <= 4; ++k)
      windows.slide(at(-done, -k), at(done, 3 + k), Load(tag, weights + (done + k) * count));
  }
#pragma GCC unroll 3
  for (int k = 1; k < 4; ++k) {
    if (done + k > radius) break;
    windows.slide(at(-done, -k), at(done, 3 + k), Load(tag, weights + (done + k) * count));
  }
  return windows.sums;
}

// See Blur::boosted. Away from the image's edges the boost is 0.
HWY_INLINE Levels capped(Levels sums) { return Min(sums, Set(tag, Blur::full)); }
HWY_INLINE void store_capped(const Four& sums, int16_t* first, int step) {
  Store(capped(sums.a), tag, first);
  Store(capped(sums.b), tag, first + step);
  Store(capped(sums.c), tag, first + 2 * step);
  Store(capped(sums.d), tag, first + 3 * step);
}
HWY_INLINE void boost(int16_t* sums, Levels boosts) {
  const Levels plain = Load(tag, sums);
  Store(capped(Add(plain, weighed(plain, boosts))), tag, sums);
}

// The pixels to blur: a plane's, or those of a raw 8-bit image, which are ingested as they are
// asked for.
class Pixels {
 public:
  Pixels(const PlaneView& plane, const RawView& raw)
      : plane_(plane.as<const Rgba>()),
        raw_(raw),
        shuffle_(raw.format.channels),
        shuffled_width_(shuffle_.reach(raw.size.width)) {}

  // The group that starts at (x, y). It may be made in `room`.
  HWY_INLINE const Rgba* group(int x, int y, Rgba* room) const {
    if (plane_.data != nullptr) return &plane_.at(x, y);
    const size_t step = raw_.format.pixel_bytes();
    const auto* stored = reinterpret_cast<const uint8_t*>(raw_.row(y));
    const int shuffled = clamped(shuffled_width_ - x, 0, group_width);
    shuffle_.run(stored + x * step, shuffled, room);
    for (int i = shuffled; i < lesser(group_width, raw_.size.width - x); ++i)
      room[i] = ingest_color(stored + (x + i) * step, raw_.format.channels);
    return room;
  }

  HWY_INLINE void fetch(int x, int y) const {
    const bool is_raw = plane_.data == nullptr;
    const size_t step = is_raw ? raw_.format.pixel_bytes() : sizeof(Rgba);
    const std::byte* row = is_raw ? raw_.row(y) : reinterpret_cast<const std::byte*>(plane_.row(y));
    for (size_t at = x * step; at < (x + group_width) * step; at += 64)
      __builtin_prefetch(row + at);
  }

 private:
  View<const Rgba> plane_;
  RawView raw_;
  ColorShuffle shuffle_;
  int shuffled_width_;
};

// Some columns of some rows. Rows are blurred across into a ring, only in the groups that the mask
// turns out to need, and from there down.
class Tile {
 public:
  static constexpr int max_groups = 640 / group_width;

  static size_t scratch_count(const Blur& blur) {
    return (2 * blur.down.radius + phases + 1) * static_cast<size_t>(ring_row);
  }

  Tile(const Call& call, const RawView& raw, int first_group, int groups, int16_t* scratch)
      : blur_(call.parameters<Blur>()),
        call_(call),
        in_(call.in[0], raw),
        size_(call.out.size),
        left_(first_group * group_width),
        groups_(groups),
        ring_size_(2 * blur_.down.radius + phases),
        zeros_(scratch),
        ring_(scratch + ring_row) {
    std::fill_n(scratch, ring_row, 0);
    for (int k = 0; k <= blur_.across.radius; ++k)
      Store(Set(tag, blur_.across.fixed_weights[k]), tag, across_weights_ + k * count);
    for (int k = 0; k <= blur_.down.radius; ++k)
      Store(Set(tag, blur_.down.fixed_weights[k]), tag, down_weights_ + k * count);
    for (int group = 0; group < groups; ++group)
      if (reaches_side(group)) deal_boosts(group);
  }

  void run(int first, int end) {
    const int radius = blur_.down.radius;
    const int16_t* rows[max_ring_size];
    for (int y = first; y < end; y += phases) {
      const int height = lesser(phases, end - y);
      const Survey survey = survey_mask(y, height);
      for (int i = 0; i < ring_size_ && survey.blurred != 0; ++i)
        rows[i] = row_across(y - radius + i, survey.blurred);
      for (int group = 0; group < groups_; ++group) {
        if (has(survey.blurred, group)) {
          blur_down(rows + radius, group, y, height, has(survey.mixed, group));
        } else {
          copy(group, y, height);
        }
      }
    }
  }

 private:
  using Groups = uint32_t;  // a bit for each
  static constexpr int ring_row = max_groups * group_shorts;
  static constexpr int max_ring_size = 2 * Blur::max_radius + phases;
  static constexpr int max_reach = divide_up(Blur::max_radius, group_width);  // in groups
  static constexpr int line_length = (max_groups + 2 * max_reach) * count;
  static_assert(max_groups + 2 * max_reach <= 32);

  struct Survey {
    Groups blurred = 0;
    Groups mixed = 0;  // those that are not blurred all over
  };
  struct Slot {
    int y = -1;
    Groups done = 0;
  };

  static bool has(Groups groups, int group) { return (groups >> group & 1) != 0; }
  [[nodiscard]] int x_of(int group) const { return left_ + group * group_width; }
  [[nodiscard]] Rgba* out(int group, int y) const {
    return &call_.out.as<Rgba>().at(x_of(group), y);
  }
  [[nodiscard]] const uint8_t* mask(int group, int y) const {
    return &call_.in[1].as<uint8_t>().at(x_of(group), y);
  }

  // What lies in the row's padding can only ask for more work than is needed.
  [[nodiscard]] Survey survey_mask(int y, int height) const {
    if (!call_.in[1]) return {(Groups{1} << groups_) - 1};
    Survey survey;
    const auto flip = Set(byte_tag, blur_.mixing.flip), none = Zero(byte_tag),
               all = Set(byte_tag, 255);
    for (int group = 0; group < groups_; ++group) {
      auto in_any = none, in_all = all;
      for (int row = y; row < y + height; ++row) {
        for (int x = 0; x < group_width; x += 2 * count) {
          const auto levels = Xor(LoadU(byte_tag, mask(group, row) + x), flip);
          in_any = Or(in_any, levels);
          in_all = And(in_all, levels);
        }
      }
      if (!AllTrue(byte_tag, Eq(in_any, none))) survey.blurred |= Groups{1} << group;
      if (!AllTrue(byte_tag, Eq(in_all, all))) survey.mixed |= Groups{1} << group;
    }
    return survey;
  }

  void copy(int group, int y, int height) const {
    for (int row = y; row < y + height; ++row) {
      in_.fetch(x_of(group), lesser(row + phases, size_.height - 1));
      Rgba* to = out(group, row);
      if (const Rgba* from = in_.group(x_of(group), row, to); from != to)
        std::memcpy(to, from, group_width * sizeof(Rgba));
    }
  }

  // Row y of the ring, with at least these groups in it.
  HWY_INLINE const int16_t* row_across(int y, Groups wanted) {
    if (y < 0 || y >= size_.height) return zeros_;
    const int position = y % ring_size_;
    Slot& slot = slots_[position];
    if (slot.y != y) slot = {y};
    int16_t* row = ring_ + position * ring_row;
    if (const Groups missing = wanted & ~slot.done) blur_across(y, missing, row);
    slot.done |= wanted;
    return row;
  }

  int16_t* line(int group) { return lines_ + (max_reach + group) * count; }
  static constexpr int line_of(int phase, int channel) {
    return (phase * colors + channel) * line_length;
  }

  // Pixels off the image count as 0.
  HWY_INLINE void deal_into_lines(int group, int y) {
    int16_t* to = line(group);
    const int x = x_of(group), present = x < 0 ? 0 : size_.width - x;
    if (present > 0) {
      in_.fetch(x, lesser(y + 2, size_.height - 1));
      deal(in_.group(x, y, room_), [&](int phase, int channel, Levels levels) HWY_ATTR {
        Store(levels, tag, to + line_of(phase, channel));
      });
    }
    if (present >= group_width) return;
    for (int phase = 0; phase < phases; ++phase) {
      const auto is_present = FirstN(tag, divide_up(greater(present - phase, 0), phases));
      for (int channel = 0; channel < colors; ++channel) {
        int16_t* at = to + line_of(phase, channel);
        Store(IfThenElseZero(is_present, Load(tag, at)), tag, at);
      }
    }
  }

  HWY_NOINLINE void blur_across(int y, Groups groups, int16_t* row) {
    const int radius = blur_.across.radius, reach = divide_up(radius, group_width);
    Groups read = 0;
    for (int shift = 0; shift <= 2 * reach; ++shift) read |= groups << shift;
    for (; read != 0; read &= read - 1) deal_into_lines(std::countr_zero(read) - reach, y);

    for (; groups != 0; groups &= groups - 1) {
      const int group = std::countr_zero(groups);
      int16_t* sums = row + group * group_shorts;
      for (int channel = 0; channel < colors; ++channel) {
        const int16_t* from = line(group) + line_of(0, channel);
        const auto at = [from](ptrdiff_t base, int offset) HWY_ATTR {
          return LoadU(tag, from + (base >> 2) + (offset >> 2) + line_of(offset & 3, 0));
        };
        store_capped(convolve_four(at, across_weights_, radius), sums + place(0, channel),
                     place(1, 0));
      }
      if (!reaches_side(group)) continue;
      for (int phase = 0; phase < phases; ++phase)
        for (int channel = 0; channel < colors; ++channel)
          boost(sums + place(phase, channel), Load(tag, boosts_[group][phase]));
    }
  }

  [[nodiscard]] bool reaches_side(int group) const {
    const int radius = blur_.across.radius;
    return x_of(group) < radius || x_of(group + 1) + radius > size_.width;
  }

  // The table has a boost for each of a pixel's four channels.
  void deal_boosts(int group) {
    const int16_t* table = call_.table<int16_t>(0) + 4 * x_of(group);
    for (int x = 0; x < group_width; ++x) boosts_[group][x % phases][x / phases] = table[4 * x];
  }

  HWY_NOINLINE void blur_down(const int16_t* const* rows, int group, int y, int height,
                              bool mixes) {
    HWY_ALIGN int16_t sums[phases][group_shorts];
    const int radius = blur_.down.radius;
    for (int row = 0; row < height; ++row)
      for (int x = 0; x < group_width; x += 16) __builtin_prefetch(out(group, y + row) + x, 1);
    for (int i = 0; i < group_shorts; i += count) {
      const auto at =
          [rows, column = ptrdiff_t{group} * group_shorts + i](ptrdiff_t base, int offset)
              HWY_ATTR { return Load(tag, rows[base + offset] + column); };
      store_capped(convolve_four(at, down_weights_, radius), sums[0] + i, group_shorts);
    }
    for (int row = 0; row < height; ++row) {
      if (const int16_t missing = call_.table<int16_t>(1)[y + row]; missing != 0)
        for (int i = 0; i < group_shorts; i += count) boost(sums[row] + i, Set(tag, missing));
      if (mixes) mix_in(group, y + row, sums[row]);
      gather(sums[row], out(group, y + row));
    }
  }

  // As Blur::mix.
  HWY_INLINE void mix_in(int group, int y, int16_t* sums) {
    const auto flip = Set(byte_tag, blur_.mixing.flip);
    const Levels first = BitCast(tag, Xor(LoadU(byte_tag, mask(group, y)), flip));
    const Levels second = BitCast(tag, Xor(LoadU(byte_tag, mask(group, y) + 2 * count), flip));
    const Levels even = ConcatEven(tag, second, first), odd = ConcatOdd(tag, second, first);
    const Levels levels[] = {low_bytes(even), high_bytes(even), low_bytes(odd), high_bytes(odd)};
    deal(in_.group(x_of(group), y, room_), [&](int phase, int channel, Levels own) HWY_ATTR {
      const Levels shares = Add(ShiftLeft<7>(levels[phase]), ShiftRight<1>(levels[phase]));
      int16_t* at = sums + place(phase, channel);
      Store(Add(own, weighed(Sub(Load(tag, at), own), shares)), tag, at);
    });
  }

  HWY_ALIGN int16_t lines_[phases * colors * line_length] = {};
  HWY_ALIGN int16_t across_weights_[(Blur::max_radius + 1) * count];
  HWY_ALIGN int16_t down_weights_[(Blur::max_radius + 1) * count];
  HWY_ALIGN int16_t boosts_[max_groups][phases][count];
  HWY_ALIGN Rgba room_[group_width] = {};
  const Blur& blur_;
  const Call& call_;
  Pixels in_;
  Size size_;
  int left_, groups_, ring_size_;
  const int16_t* zeros_;
  int16_t* ring_;
  std::array<Slot, max_ring_size> slots_{};
};

// `raw` stands in for an input plane that is absent.
inline void run(const Call& call, const RawView& raw, Workspace& workspace) {
  const auto& blur = call.parameters<Blur>();
  const int height = call.out.size.height, groups = divide_up(call.out.size.width, group_width);
  const int columns = divide_up(groups, Tile::max_groups);
  const int wanted_bands = divide_up(4 * thread_count(), columns);
  const int band_rows =
      round_up(greater(divide_up(height, wanted_bands), 4 * blur.down.radius), phases);
  const auto scratch = workspace.take_per_worker<int16_t>(Tile::scratch_count(blur));
  parallel_for(columns * divide_up(height, band_rows), [&](int index, int worker) {
    const int column = index % columns, first = index / columns * band_rows;
    const int first_group = groups * column / columns, end_group = groups * (column + 1) / columns;
    Tile(call, raw, first_group, end_group - first_group, scratch[worker])
        .run(first, lesser(first + band_rows, height));
  });
}

}  // namespace depthscope::cpu::HWY_NAMESPACE::color_blur
HWY_AFTER_NAMESPACE();

#endif
