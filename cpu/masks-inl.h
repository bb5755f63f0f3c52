// The vector forms of core/passes/masks.h and feather.h.
#if defined(DEPTHSCOPE_CPU_MASKS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DEPTHSCOPE_CPU_MASKS_INL_H
#undef DEPTHSCOPE_CPU_MASKS_INL_H
#else
#define DEPTHSCOPE_CPU_MASKS_INL_H
#endif

#include "core/passes/feather.h"
#include "core/passes/masks.h"
#include "cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {

HWY_INLINE FloatMask are_inside(Ints levels) { return as_float_mask(Gt(levels, Set(i32, 127))); }

HWY_INLINE Floats blend(Floats from, Floats to, Floats share) {
  return Add(from, Mul(share, Sub(to, from)));
}

// `mask` is a row, or null when the pass has none.
HWY_INLINE Ints mixing_levels(Mixing mixing, const uint8_t* mask, int x) {
  return mask == nullptr ? Set(i32, 255) : Xor(load_levels(mask + x), Set(i32, mixing.flip));
}

HWY_INLINE Floats mix(Floats in, Floats changed, Ints levels) {
  const Floats partly = blend(in, changed, Mul(to_floats(levels), splat(1.0F / 255)));
  return IfThenElse(as_float_mask(Eq(levels, Zero(i32))), in,
                    IfThenElse(as_float_mask(Eq(levels, Set(i32, 255))), changed, partly));
}

HWY_INLINE Ints feathered(const Feather& pass, Floats field) {
  return round_to_levels(
      Add(splat(127.5F), Mul(Sub(field, splat(pass.shift)), splat(pass.levels_per_unit))));
}

// Null when the plane is absent.
inline const uint8_t* mask_row(const PlaneView& mask, int y) {
  return mask ? mask.as<uint8_t>().row(y) : nullptr;
}

}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
