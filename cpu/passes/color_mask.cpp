#include "core/passes/color_mask.h"
#include "cpu/kernel.h"
#include "cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {
namespace {

HWY_INLINE Ints divide_to_nearest(Floats a, Floats b) {
  return to_ints(Add(Div(a, greater(b, splat(1))), splat(0.5F)));
}

// The vector form of ColorCells::cell_of.
HWY_INLINE Ints cells_of(Words colors) {
  const Floats r = to_floats(channel<0>(colors)), g = to_floats(channel<1>(colors)),
               b = to_floats(channel<2>(colors));
  const Floats top = greater(greater(r, g), b), chroma = Sub(top, lesser(lesser(r, g), b));
  const Floats turn =
      IfThenElse(Eq(top, r), Add(Sub(g, b), IfThenElseZero(Lt(g, b), Mul(splat(6), chroma))),
                 IfThenElse(Eq(top, g), Add(Sub(b, r), Add(chroma, chroma)),
                            Add(Sub(r, g), Mul(splat(4), chroma))));
  const Ints hue = divide_to_nearest(Mul(splat(30), turn), chroma);
  const Ints wrapped = IfThenZeroElse(Eq(hue, Set(i32, ColorCells::hues)), hue);
  const Ints value = to_ints(Mul(Add(top, splat(2.5F)), splat(0.2F)));
  const Ints row = Add(Mul(wrapped, Set(i32, ColorCells::values)), value);
  static_assert(ColorCells::saturations == 1 << 8);
  return Add(ShiftLeft<8>(row), divide_to_nearest(Mul(splat(255), chroma), top));
}

void color_mask_row(const uint32_t* table, const Rgba* in, int width, uint8_t* out) {
  for (int x = 0; x < width; x += lanes) {
    const Ints cells = cells_of(load(in + x));
    const Words words = GatherIndex(u32, table, ShiftRight<5>(cells));
    const Words on_top = Shl(words, BitCast(u32, AndNot(cells, Set(i32, 31))));
    store_mask(as_float_mask(Lt(BitCast(i32, on_top), Zero(i32))), out + x);
  }
}

void run_color_mask(Calls calls, Workspace& /*workspace*/) {
  const View<Rgba> in = calls[0].in[0].as<Rgba>();
  const View<uint8_t> out = calls[0].out.as<uint8_t>();
  for_rows(out.height, [&](int y, int /*worker*/) {
    color_mask_row(calls[0].table<uint32_t>(), in.row(y), out.width, out.row(y));
  });
}

void add_color_mask(Kernels& kernels) { kernels.add({"color_mask"}, run_color_mask); }

}  // namespace
}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
DS_EXPORT_KERNELS(color_mask)
#endif
