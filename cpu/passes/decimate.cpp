#include "core/passes/decimate.h"
#include "cpu/each_pixel-inl.h"
#include "cpu/lower_median-inl.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {
namespace {

// The blocks behind one vector of the output. `Factor` is the pass's own, for blocks that lie
// within the picture's width, or 0 for any.
template <class T, int Factor>
struct Blocks {
  Decimate pass;
  View<T> in;
  int x, y;

  // One pixel from each block, in the low bits of its lane.
  [[nodiscard]] HWY_INLINE Words at(int column, int row) const {
    const T* pixels = in.row(pass.source(y, row, in.height));
    if constexpr (Factor == 0) {
      const Ints columns =
          Min(Iota(i32, x) * Set(i32, pass.factor) + Set(i32, column), Set(i32, in.width - 1));
      return GatherOffset(u32, reinterpret_cast<const uint32_t*>(pixels),
                          ShiftLeft<sizeof(T) == 1 ? 0 : 2>(columns));
    } else {
      using Lane = hwy::UnsignedFromSize<sizeof(T)>;
      const Rebind<Lane, decltype(u32)> tag;
      const Lane* first =
          reinterpret_cast<const Lane*>(pixels) + static_cast<ptrdiff_t>(Factor) * x;
      Vec<decltype(tag)> columns[4];
      if constexpr (Factor == 2) LoadInterleaved2(tag, first, columns[0], columns[1]);
      if constexpr (Factor == 3) LoadInterleaved3(tag, first, columns[0], columns[1], columns[2]);
      if constexpr (Factor == 4)
        LoadInterleaved4(tag, first, columns[0], columns[1], columns[2], columns[3]);
      if constexpr (sizeof(T) == 1) {
        return PromoteTo(u32, columns[column]);
      } else {
        return columns[column];
      }
    }
  }

  template <int Samples>
  [[nodiscard]] HWY_INLINE Floats median() const {
    const auto offset = [&](int sample) {
      return Factor == 0 ? pass.sample_offset(sample) : sample;
    };
    Floats depths[Samples * Samples];
#pragma GCC unroll 16
    for (int i = 0; i < Samples * Samples; ++i)
      depths[i] = BitCast(f32, at(offset(i % Samples), offset(i / Samples)));
    return lower_medians(depths);
  }

  HWY_INLINE void reduce(float* out) const {
    const int factor = Factor == 0 ? pass.factor : Factor;
    store(factor == 2   ? median<2>()
          : factor == 3 ? median<3>()
                        : median<Decimate::max_samples>(),
          out);
  }

  [[nodiscard]] HWY_INLINE Ints mean(Words sums) const {
    if constexpr (Factor == 2 || Factor == 4) {
      return BitCast(i32, ShiftRight<Factor>(sums + Set(u32, Factor * Factor / 2)));
    } else {
      return to_ints(to_floats(BitCast(i32, sums)) / splat(pass.factor * pass.factor) +
                     splat(0.5F));
    }
  }

  // Red and blue are summed together, 16 bits each.
  HWY_INLINE void reduce(auto* out) const {
    const int factor = Factor == 0 ? pass.factor : Factor;
    const Words keep = Set(u32, sizeof(T) == 1 ? 0xFF : 0xFF00FF);
    Words red_blue = Zero(u32), green = Zero(u32);
    for (int row = 0; row < factor; ++row) {
#pragma GCC unroll 4
      for (int column = 0; column < factor; ++column) {
        const Words pixels = at(column, row);
        red_blue = red_blue + And(pixels, keep);
        green = green + And(pixels, Set(u32, 0xFF00));
      }
    }
    if constexpr (sizeof(T) == 1) {
      store_levels(mean(red_blue), out);
    } else {
      store(pack_color(mean(And(red_blue, Set(u32, 0xFFFF))), mean(ShiftRight<8>(green)),
                       mean(ShiftRight<16>(red_blue))),
            out);
    }
  }
};

// These two give the first column that they leave undone.
template <int Factor, class T>
int reduce_whole_blocks(const View<T> in, int y, T* out) {
  int x = 0;
  for (; Factor * (x + lanes) <= in.width; x += lanes)
    Blocks<T, Factor>{{Factor}, in, x, y}.reduce(out + x);
  return x;
}

template <>
int reduce_whole_blocks<2>(const View<uint8_t> in, int y, uint8_t* out) {
  const uint8_t *upper = in.row(2 * y), *lower = in.row(Decimate{2}.source(y, 1, in.height));
  constexpr Rebind<uint8_t, decltype(i16)> u8_per_short;
  int x = 0;
  for (; 2 * (x + short_lanes) <= in.width;
       x += short_lanes, upper += byte_lanes, lower += byte_lanes) {
    const auto a = BitCast(u16, load(upper)), b = BitCast(u16, load(lower)), low = Set(u16, 255);
    const auto sums = And(a, low) + And(b, low) + ShiftRight<8>(a) + ShiftRight<8>(b);
    StoreU(DemoteTo(u8_per_short, BitCast(i16, ShiftRight<2>(sums + Set(u16, 2)))), u8_per_short,
           out + x);
  }
  return x;
}

template <class T>
void decimate_on(const Call& call) {
  for_rows(call.out.size.height, [&](int y, int /*worker*/) HWY_ATTR {
    const auto pass = call.parameters<Decimate>();
    const View<T> in = call.in[0].as<T>(), out = call.out.as<T>();
    int x = 0;
    if (pass.factor == 2) x = reduce_whole_blocks<2>(in, y, out.row(y));
    if (pass.factor == 3) x = reduce_whole_blocks<3>(in, y, out.row(y));
    if (pass.factor == 4) x = reduce_whole_blocks<4>(in, y, out.row(y));
    for (; x < out.width; x += lanes) Blocks<T, 0>{pass, in, x, y}.reduce(&out.at(x, y));
  });
}

void run_decimate(Calls calls, Workspace& workspace) {
  if (calls[0].out.kind == Kind::field)
    return PixelLoops(calls[0], workspace)
        .each_pixel(calls[0].parameters<Decimate>(), calls[0].in[0].as<const float>());
  if (calls[0].out.kind == Kind::depth) return decimate_on<float>(calls[0]);
  if (calls[0].out.kind == Kind::mask) return decimate_on<uint8_t>(calls[0]);
  decimate_on<Rgba>(calls[0]);
}

void add_decimate(Kernels& kernels) { kernels.add({"decimate"}, run_decimate); }

}  // namespace
}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
DS_EXPORT_KERNELS(decimate)
#endif
