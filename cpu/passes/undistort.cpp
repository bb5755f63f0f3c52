#include "core/passes/undistort.h"
#include "cpu/each_pixel-inl.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {
namespace {

// The word at each offset, and 0 for -1.
HWY_INLINE Words gather(const Rgba* pixels, Ints offsets) {
  const Words words =
      GatherIndex(u32, reinterpret_cast<const uint32_t*>(pixels), Max(offsets, Zero(i32)));
  return AndNot(BitCast(u32, BroadcastSignBit(offsets)), words);
}

// Every product and sum is a whole number below 2^24, so floats are exact.
template <int Channel>
HWY_INLINE Ints mix(const Words (&corners)[4], const Floats (&weights)[4]) {
  Floats sum = splat(0.5F * Undistort::whole * Undistort::whole);
#pragma GCC unroll 4
  for (int i = 0; i < 4; ++i)
    sum = MulAdd(to_floats(channel<Channel>(corners[i])), weights[i], sum);
  return ShiftRight<16>(to_ints(sum));
}

HWY_INLINE Words interpolate(const View<Rgba>& in, Ints offsets, Ints fractions) {
  const Ints across = And(fractions, Set(i32, 255)), down = ShiftRight<8>(fractions);
  const Ints right = Min(across, Set(i32, 1));
  const Ints below = offsets + IfThenZeroElse(Eq(down, Zero(i32)), Set(i32, in.stride));
  const Words corners[] = {gather(in.data, offsets), gather(in.data, offsets + right),
                           gather(in.data, below), gather(in.data, below + right)};
  const Floats whole = splat(Undistort::whole), u = to_floats(across), v = to_floats(down);
  const Floats weights[] = {(whole - u) * (whole - v), u * (whole - v), (whole - u) * v, u * v};
  return pack_color(mix<0>(corners, weights), mix<1>(corners, weights), mix<2>(corners, weights));
}

void run_undistort(Calls calls, Workspace& workspace) {
  const Call& call = calls[0];
  // Where a pixel is only moved, scalar loads are quicker than a gather.
  if (call.out.kind != Kind::color) return compute_undistort(PixelLoops(call, workspace), call);
  for_rows(call.out.size.height, [&](int y, int /*worker*/) HWY_ATTR {
    const View<Rgba> in = call.in[0].as<Rgba>(), out = call.out.as<Rgba>();
    const int32_t *offsets = call.table<int32_t>(0), *fractions = call.table<int32_t>(1);
    for (int at = y * out.stride, end = at + out.width; at < end; at += lanes)
      store(interpolate(in, load(offsets + at), load(fractions + at)), out.data + at);
  });
}

void add_undistort(Kernels& kernels) { kernels.add({"undistort"}, run_undistort); }

}  // namespace
}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
DS_EXPORT_KERNELS(undistort)
#endif
