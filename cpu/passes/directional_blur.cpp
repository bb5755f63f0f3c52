#include "core/passes/directional_blur.h"
#include "cpu/kernel.h"
#include "cpu/sampling-inl.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {
namespace {

HWY_INLINE ChannelVectors<float> load_pixels(const float* at) { return {{load(at)}}; }
HWY_INLINE ChannelVectors<Rgba> load_pixels(const Rgba* at) { return split(load(at)); }
HWY_INLINE ChannelVectors<uint8_t> load_pixels(const uint8_t* at) {
  return {{to_floats(load_levels(at))}};
}

HWY_INLINE void store_pixels(ChannelVectors<float> pixels, float* at) { store(pixels.of[0], at); }
HWY_INLINE void store_pixels(ChannelVectors<uint8_t> pixels, uint8_t* at) {
  store_levels(round_to_levels(pixels.of[0]), at);
}
HWY_INLINE void store_pixels(const ChannelVectors<Rgba>& pixels, Rgba* at) {
  store(pack_color(round_to_levels(pixels.of[0]), round_to_levels(pixels.of[1]),
                   round_to_levels(pixels.of[2])),
        at);
}

// The offset is split before the position is added, so that far columns lose no precision.
HWY_INLINE Straddle straddle(Ints position, Floats offset, int side, int stride) {
  const Floats whole = Floor(offset);
  const Ints first = Add(position, to_ints(whole));
  const auto place = [&](Ints at) HWY_ATTR {
    const Ints inside = Min(Max(at, Zero(i32)), Set(i32, side - 1));
    return stride == 1 ? inside : Mul(inside, Set(i32, stride));
  };
  return {place(first), place(Add(first, Set(i32, 1))), Sub(offset, whole)};
}

template <class Pixel>
HWY_INLINE ChannelVectors<Pixel> smear(const Call& call, Ints xs, int y, Floats dx, Floats dy) {
  const DirectionalBlur pass = call.parameters<DirectionalBlur>();
  const View<Pixel> in = call.in[0].as<Pixel>();
  const float* weights = call.table<float>() + pass.reach;
  ChannelVectors<Pixel> sums;
  for (Floats& sum : sums.of) sum = Zero(f32);
  for (int k = -pass.reach; k <= pass.reach; ++k) {
    const Floats distance = splat(k * pass.step);
    const auto sample = bilinear(in.data, straddle(xs, Mul(distance, dx), in.width, 1),
                                 straddle(Set(i32, y), Mul(distance, dy), in.height, in.stride));
#pragma GCC unroll 3
    for (int i = 0; i < channel_count_of<Pixel>; ++i)
      sums.of[i] = Add(sums.of[i], Mul(splat(weights[k]), sample.of[i]));
  }
  return sums;
}

template <class Pixel>
void blur_row(const Call& call, int y) {
  const DirectionalBlur pass = call.parameters<DirectionalBlur>();
  const View<float> guide = call.in[1].as<float>();
  const float *own = guide.row(y), *above = guide.row(greater(y - 1, 0)),
              *below = guide.row(lesser(y + 1, guide.height - 1));
  const uint8_t* mask = mask_row(call.in[2], y);
  const Pixel* in = call.in[0].as<Pixel>().row(y);
  Pixel* out = call.out.as<Pixel>().row(y);
  for (int x = 0; x < guide.width; x += lanes) {
    const Ints xs = Iota(i32, x);
    const Floats left =
        IfThenElse(as_float_mask(Eq(xs, Zero(i32))), load(own + x), load(own + x - 1));
    const Floats right = IfThenElse(as_float_mask(Eq(xs, Set(i32, guide.width - 1))), load(own + x),
                                    load(own + x + 1));
    const Floats across = Sub(right, left), down = Sub(load(below + x), load(above + x));
    const Floats squared = Add(Mul(across, across), Mul(down, down));
    const Ints levels = IfThenElseZero(RebindMask(i32, Gt(squared, Zero(f32))),
                                       mixing_levels(pass.mixing, mask, x));
    ChannelVectors<Pixel> pixels = load_pixels(in + x);
    if (!AllTrue(i32, Eq(levels, Zero(i32)))) {
      const Floats length = Sqrt(squared), dx = Div(across, length), dy = Div(down, length);
      const bool turns = pass.along == DirectionalBlur::Along::tangent;
      const auto blurred = smear<Pixel>(call, xs, y, turns ? Neg(dy) : dx, turns ? dx : dy);
#pragma GCC unroll 3
      for (int i = 0; i < channel_count_of<Pixel>; ++i)
        pixels.of[i] = mix(pixels.of[i], blurred.of[i], levels);
    }
    store_pixels(pixels, out + x);
  }
}

void run_directional_blur(Calls calls, Workspace& /*workspace*/) {
  const Call& call = calls[0];
  const auto blur = call.out.kind == Kind::color  ? blur_row<Rgba>
                    : call.out.kind == Kind::mask ? blur_row<uint8_t>
                                                  : blur_row<float>;
  for_rows(call.out.size.height, [&](int y, int /*worker*/) { blur(call, y); });
}

void add_directional_blur(Kernels& kernels) {
  kernels.add({"directional_blur"}, run_directional_blur);
}

}  // namespace
}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
DS_EXPORT_KERNELS(directional_blur)
#endif
