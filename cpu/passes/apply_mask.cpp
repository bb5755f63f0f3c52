#include "core/passes/apply_mask.h"
#include "cpu/kernel.h"
#include "cpu/masks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {
namespace {

// Red and blue, or green and alpha, as 16-bit lanes.
template <int Shift>
HWY_INLINE Words channel_pair(Words front, Words back, Words levels) {
  const Words low_bytes = Set(u32, 0x00FF00FFU);
  const auto pair = [&](Words colors) HWY_ATTR {
    return BitCast(u16, And(ShiftRight<Shift>(colors), low_bytes));
  };
  const auto sum = Add(Mul(pair(front), BitCast(u16, levels)),
                       Mul(pair(back), BitCast(u16, Xor(levels, low_bytes))));
  // v * 32897 / 2^23 is v / 255, rounded down, for every 16-bit v.
  const auto mixed = ShiftRight<7>(MulHigh(Add(sum, Set(u16, 127)), Set(u16, 32897)));
  return ShiftLeft<Shift>(BitCast(u32, mixed));
}

void apply_row(const ApplyMask pass, const Rgba* in, const uint8_t* mask, int width, Rgba* out) {
  const Words back = pack_color(Set(i32, pass.background.r), Set(i32, pass.background.g),
                                Set(i32, pass.background.b));
  for (int x = 0; x < width; x += lanes) {
    const Words colors = load(in + x);
    const Words level = BitCast(u32, Xor(load_levels(mask + x), Set(i32, pass.flip)));
    const Words levels = Or(level, ShiftLeft<16>(level));
    store(Or(channel_pair<0>(colors, back, levels), channel_pair<8>(colors, back, levels)),
          out + x);
  }
}

void apply_row(const ApplyMask pass, const float* in, const uint8_t* mask, int width, float* out) {
  for (int x = 0; x < width; x += lanes) {
    const FloatMask kept = are_inside(Xor(load_levels(mask + x), Set(i32, pass.flip)));
    store(IfThenElseZero(kept, load(in + x)), out + x);
  }
}

template <class T>
void apply_mask_on(const Call& call) {
  const View<T> in = call.in[0].as<T>(), out = call.out.as<T>();
  for_rows(out.height, [&](int y, int /*worker*/) {
    apply_row(call.parameters<ApplyMask>(), in.row(y), mask_row(call.in[1], y), out.width,
              out.row(y));
  });
}

void run_apply_mask(Calls calls, Workspace& /*workspace*/) {
  if (calls[0].out.kind == Kind::color) return apply_mask_on<Rgba>(calls[0]);
  apply_mask_on<float>(calls[0]);
}

void add_apply_mask(Kernels& kernels) { kernels.add({"apply_mask"}, run_apply_mask); }

}  // namespace
}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
DS_EXPORT_KERNELS(apply_mask)
#endif
