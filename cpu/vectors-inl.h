// The vector types that kernels share. Like every -inl.h file, it is included once for each
// instruction set.
#if defined(DEPTHSCOPE_CPU_VECTORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DEPTHSCOPE_CPU_VECTORS_INL_H
#undef DEPTHSCOPE_CPU_VECTORS_INL_H
#else
#define DEPTHSCOPE_CPU_VECTORS_INL_H
#endif

#include <hwy/highway.h>
#include "core/plane.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {

using namespace hwy::HWY_NAMESPACE;  // NOLINT(google-build-using-namespace)

// Whole vectors. Rows are padded to whole vectors of any of them.
constexpr ScalableTag<float> f32;
constexpr ScalableTag<int32_t> i32;
constexpr ScalableTag<uint32_t> u32;
constexpr ScalableTag<int16_t> i16;
constexpr ScalableTag<uint16_t> u16;
constexpr ScalableTag<uint8_t> u8;
// Narrow values, one for each lane of a float vector.
constexpr Rebind<uint16_t, decltype(f32)> u16_per_float;
constexpr Rebind<uint8_t, decltype(f32)> u8_per_float;

using Floats = Vec<decltype(f32)>;
using Ints = Vec<decltype(i32)>;
using Words = Vec<decltype(u32)>;
using Shorts = Vec<decltype(i16)>;
using Bytes = Vec<decltype(u8)>;
using FloatMask = Mask<decltype(f32)>;

constexpr int lanes = MaxLanes(f32);
constexpr int short_lanes = MaxLanes(i16);
constexpr int byte_lanes = MaxLanes(u8);
static_assert(row_padding % byte_lanes == 0);

HWY_INLINE Floats splat(float value) { return Set(f32, value); }
HWY_INLINE Floats load(const float* at) { return LoadU(f32, at); }
HWY_INLINE Ints load(const int32_t* at) { return LoadU(i32, at); }
HWY_INLINE Words load(const Rgba* at) { return LoadU(u32, reinterpret_cast<const uint32_t*>(at)); }
HWY_INLINE Bytes load(const uint8_t* at) { return LoadU(u8, at); }
HWY_INLINE void store(Floats values, float* at) { StoreU(values, f32, at); }
HWY_INLINE void store(Ints values, int32_t* at) { StoreU(values, i32, at); }
HWY_INLINE void store(Words values, Rgba* at) {
  StoreU(values, u32, reinterpret_cast<uint32_t*>(at));
}
HWY_INLINE void store(Bytes values, uint8_t* at) { StoreU(values, u8, at); }

// For loops that memory holds back: the processor's own prefetching stops at each page's end.
HWY_INLINE void fetch_ahead(const void* at) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie past the plane, which does no harm
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(at) + 2048));
}

// One byte for each float lane, in either direction. Storing saturates.
HWY_INLINE Ints load_levels(const uint8_t* at) { return PromoteTo(i32, LoadU(u8_per_float, at)); }
HWY_INLINE void store_levels(Ints levels, uint8_t* at) {
  StoreU(DemoteTo(u8_per_float, levels), u8_per_float, at);
}
HWY_INLINE void store_mask(FloatMask inside, uint8_t* at) {
  store_levels(And(BitCast(i32, VecFromMask(f32, inside)), Set(i32, 255)), at);
}

HWY_INLINE Floats to_floats(Ints values) { return ConvertTo(f32, values); }
// Rounds towards zero.
HWY_INLINE Ints to_ints(Floats values) { return ConvertTo(i32, values); }
// The same for values known to fit, without the four instructions that saturate the others.
HWY_INLINE Ints to_fitting_ints(Floats values) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSSE3
  using Lanes = int32_t __attribute__((vector_size(sizeof(Floats))));
  return {reinterpret_cast<decltype(Ints::raw)>(__builtin_convertvector(values.raw, Lanes))};
#else
  return to_ints(values);
#endif
}
HWY_INLINE FloatMask is_reading(Floats depth) { return Gt(depth, Zero(f32)); }
HWY_INLINE FloatMask as_float_mask(Mask<decltype(i32)> mask) { return RebindMask(f32, mask); }

// One bit for each lane, the first lowest.
HWY_INLINE uint64_t lane_bits(FloatMask mask) {
  uint8_t bits[8];
  StoreMaskBits(f32, mask, bits);
  static_assert(lanes <= 16);
  return lanes <= 8 ? bits[0] : bits[0] | bits[1] << 8U;
}

// The vector forms of those in core/portable.h. x86's instructions are defined just so, but NEON's
// pass over NaN and rank -0 below 0, so the two declarations below make any use of Highway's
// ambiguous.
using depthscope::greater, depthscope::lesser;
#if HWY_ARCH_X86
HWY_INLINE Floats lesser(Floats a, Floats b) { return Min(a, b); }
HWY_INLINE Floats greater(Floats a, Floats b) { return Max(a, b); }
#else
HWY_INLINE Floats lesser(Floats a, Floats b) { return IfThenElse(Lt(a, b), a, b); }
HWY_INLINE Floats greater(Floats a, Floats b) { return IfThenElse(Gt(a, b), a, b); }
#endif
void Min(Floats, Floats);  // NOLINT(readability-identifier-naming)
void Max(Floats, Floats);  // NOLINT(readability-identifier-naming)

// The vector forms of `clamped` and `round_to_level`.
HWY_INLINE Floats clamp_to(Floats values, float low, float high) {
  return lesser(greater(values, splat(low)), splat(high));
}
HWY_INLINE Ints round_to_levels(Floats values) {
  return to_fitting_ints(clamp_to(Add(values, splat(0.5F)), 0, 255));
}

// 0 is red, 1 green, 2 blue.
template <int Channel>
HWY_INLINE Ints channel(Words colors) {
  return BitCast(i32, And(ShiftRight<8 * Channel>(colors), Set(u32, 255)));
}
HWY_INLINE Words opaque(Words colors) { return Or(colors, Set(u32, 0xFF000000U)); }
HWY_INLINE Words pack_color(Ints red, Ints green, Ints blue) {
  return opaque(BitCast(u32, Or3(red, ShiftLeft<8>(green), ShiftLeft<16>(blue))));
}

}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
