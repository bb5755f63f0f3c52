#include "core/passes/undistort.h"
#include "cpu/kernel.h"
#include "cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {
namespace {

// The word at each offset, and 0 for -1.
template <class T>
HWY_INLINE Words gather(const T* pixels, Ints offsets) {
  const Words words = GatherOffset(u32, reinterpret_cast<const uint32_t*>(pixels),
                                   ShiftLeft<sizeof(T) == 1 ? 0 : 2>(Max(offsets, Zero(i32))));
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

template <class T>
void undistort_on(const Call& call) {
  for_rows(call.out.size.height, [&](int y, int /*worker*/) HWY_ATTR {
    const View<T> in = call.in[0].as<T>(), out = call.out.as<T>();
    const int32_t *offsets = call.table<int32_t>(0), *fractions = call.table<int32_t>(1);
    for (int at = y * out.stride, end = at + out.width; at < end; at += lanes) {
      if constexpr (std::is_same_v<T, Rgba>) {
        store(interpolate(in, load(offsets + at), load(fractions + at)), out.data + at);
      } else if constexpr (std::is_same_v<T, float>) {
        store(BitCast(f32, gather(in.data, load(offsets + at))), out.data + at);
      } else {
        store_levels(channel<0>(gather(in.data, load(offsets + at))), out.data + at);
      }
    }
  });
}

void run_undistort(Calls calls, Workspace& /*workspace*/) {
  if (calls[0].out.kind == Kind::depth) return undistort_on<float>(calls[0]);
  if (calls[0].out.kind == Kind::mask) return undistort_on<uint8_t>(calls[0]);
  undistort_on<Rgba>(calls[0]);
}

void add_undistort(Kernels& kernels) { kernels.add({"undistort"}, run_undistort); }

}  // namespace
}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
DS_EXPORT_KERNELS(undistort)
#endif
