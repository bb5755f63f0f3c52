#include "core/passes/decimate.h"
#include "cpu/kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/passes/decimate.cpp"
#include <hwy/foreach_target.h>

#include "cpu/lower_median-inl.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {
namespace {

// The blocks behind one vector of the output. `Factor` is the pass's own, known to the compiler,
// or 0.
template <class T, int Factor>
struct Blocks {
  Decimate pass;
  View<T> in;
  int x, y;

  // One pixel from each block, in the low bits of its lane.
  [[nodiscard]] HWY_INLINE Words at(int column, int row) const {
    const T* pixels = in.row(pass.source(y, row, in.height));
    const auto* words = reinterpret_cast<const uint32_t*>(pixels);
    if constexpr (Factor == 2 && sizeof(T) == 1) {
      const Words pairs =
          PromoteTo(u32, LoadU(u16_per_float, reinterpret_cast<const uint16_t*>(pixels) + x));
      return column == 0 ? pairs : ShiftRight<8>(pairs);
    } else if constexpr (Factor == 2) {
      const Words left = LoadU(u32, words + 2 * x), right = LoadU(u32, words + 2 * x + lanes);
      return column == 0 ? ConcatEven(u32, right, left) : ConcatOdd(u32, right, left);
    } else {
      const Ints columns =
          Min(Iota(i32, x) * Set(i32, pass.factor) + Set(i32, column), Set(i32, in.width - 1));
      return GatherOffset(u32, words, ShiftLeft<sizeof(T) == 1 ? 0 : 2>(columns));
    }
  }

  template <int Samples>
  [[nodiscard]] HWY_INLINE Floats median() const {
    const auto offset = [&](int sample) {
      return Factor == 2 ? sample : pass.sample_offset(sample);
    };
    return lower_medians<Samples * Samples>(
        [&](int i) HWY_ATTR { return BitCast(f32, at(offset(i % Samples), offset(i / Samples))); });
  }

  HWY_INLINE void reduce(float* out) const {
    if (Factor == 2 || pass.factor == 2) return store(median<2>(), out);
    store(pass.factor == 3 ? median<3>() : median<Decimate::max_samples>(), out);
  }

  // Channels are summed in pairs, 16 bits each.
  HWY_INLINE void reduce(auto* out) const {
    const int factor = Factor == 0 ? pass.factor : Factor;
    const Words keep = Set(u32, sizeof(T) == 1 ? 0xFF : 0xFF00FF);
    Words red_blue = Zero(u32), green = Zero(u32);
    for (int row = 0; row < factor; ++row) {
      for (int column = 0; column < factor; ++column) {
        const Words pixels = at(column, row);
        red_blue = red_blue + And(pixels, keep);
        green = green + And(pixels, Set(u32, 0xFF00));
      }
    }
    const auto mean = [&](Words sums) HWY_ATTR {
      return to_ints(to_floats(BitCast(i32, sums)) / splat(factor * factor) + splat(0.5F));
    };
    if constexpr (sizeof(T) == 1) {
      store_levels(mean(red_blue), out);
    } else {
      store(pack_color(mean(And(red_blue, Set(u32, 0xFFFF))), mean(ShiftRight<8>(green)),
                       mean(ShiftRight<16>(red_blue))),
            out);
    }
  }
};

template <class T>
void run_on(const Call& call) {
  for_rows(call.out.size.height, [&](int y, int /*worker*/) HWY_ATTR {
    const auto pass = call.parameters<Decimate>();
    const View<T> in = call.in[0].as<T>(), out = call.out.as<T>();
    int x = 0;
    if (pass.factor == 2)
      for (; 2 * (x + lanes) <= in.width; x += lanes)
        Blocks<T, 2>{{2}, in, x, y}.reduce(&out.at(x, y));
    for (; x < out.width; x += lanes) Blocks<T, 0>{pass, in, x, y}.reduce(&out.at(x, y));
  });
}

void run(Calls calls, Workspace& /*workspace*/) {
  if (calls[0].out.kind == Kind::depth) return run_on<float>(calls[0]);
  if (calls[0].out.kind == Kind::mask) return run_on<uint8_t>(calls[0]);
  run_on<Rgba>(calls[0]);
}

void add_decimate(Kernels& kernels) { kernels.add({"decimate"}, run); }

}  // namespace
}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
DS_EXPORT_KERNELS(decimate)
#endif
