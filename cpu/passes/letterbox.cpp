#include "core/passes/letterbox.h"
#include "cpu/kernel.h"
#include "cpu/sampling-inl.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {
namespace {

HWY_INLINE FloatMask on_picture(Ints positions) {
  return as_float_mask(Gt(positions, Set(i32, -1)));
}

HWY_INLINE Straddle straddle(Ints positions, int side, int stride) {
  const Ints first = ShiftRight<Letterbox::fraction_bits>(Max(positions, Zero(i32)));
  const Ints second = Min(Add(first, Set(i32, 1)), Set(i32, side - 1));
  const Floats fraction = to_floats(And(positions, Set(i32, Letterbox::one - 1)));
  return {Mul(first, Set(i32, stride)), Mul(second, Set(i32, stride)),
          Mul(fraction, splat(1.0F / Letterbox::one))};
}

void tensor_row(const Call& call, int y) {
  const View<Rgba> in = call.in[0].as<Rgba>();
  const View<float> out = call.out.as<float>();
  const int height = call.out.size.height, row = call.table<int32_t>(1)[y];
  const Straddle rows = straddle(Set(i32, row), in.height, in.stride);
  const Floats pad = splat(call.parameters<Letterbox>().pad);
  for (int x = 0; x < out.width; x += lanes) {
    const Ints columns = load(call.table<int32_t>(0) + x);
    ChannelVectors<Rgba> pixels{{pad, pad, pad}};
    if (row >= 0 && !AllFalse(f32, on_picture(columns))) {
      pixels = bilinear(in.data, straddle(columns, in.width, 1), rows);
#pragma GCC unroll 3
      for (Floats& values : pixels.of)
        values = IfThenElse(on_picture(columns), Div(values, splat(255)), pad);
    }
#pragma GCC unroll 3
    for (int i = 0; i < 3; ++i) store(pixels.of[i], out.row(i * height + y) + x);
  }
}

// Scalar loads are as quick as a gather.
template <class Pixel>
void nearest_row(const Call& call, int y) {
  const int width = call.out.size.width, row = call.table<int32_t>(1)[y];
  Pixel* out = call.out.as<Pixel>().row(y);
  if (row < 0) return void(std::fill_n(out, width, 0));
  const Pixel* in = call.in[0].as<Pixel>().row(row >> Letterbox::fraction_bits);
  const auto* columns = call.table<int32_t>(0);
  for (int x = 0; x < width; ++x)
    out[x] = columns[x] < 0 ? 0 : in[columns[x] >> Letterbox::fraction_bits];
}

void run_letterbox(Calls calls, Workspace& /*workspace*/) {
  const Call& call = calls[0];
  const auto fit = call.out.kind == Kind::tensor ? tensor_row
                   : call.out.kind == Kind::mask ? nearest_row<uint8_t>
                                                 : nearest_row<float>;
  for_rows(call.out.size.height, [&](int y, int /*worker*/) { fit(call, y); });
}

void add_letterbox(Kernels& kernels) { kernels.add({"letterbox"}, run_letterbox); }

}  // namespace
}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
DS_EXPORT_KERNELS(letterbox)
#endif
