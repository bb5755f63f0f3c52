// The vector form of core/passes/lower_median.h.
#if defined(DEPTHSCOPE_CPU_LOWER_MEDIAN_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DEPTHSCOPE_CPU_LOWER_MEDIAN_INL_H
#undef DEPTHSCOPE_CPU_LOWER_MEDIAN_INL_H
#else
#define DEPTHSCOPE_CPU_LOWER_MEDIAN_INL_H
#endif

#include "core/passes/lower_median.h"
#include "cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {

// `depth_at(i)` gives the i-th of `Count` vectors.
template <int Count, class DepthAt>
HWY_INLINE HWY_FLATTEN Floats lower_medians(const DepthAt& depth_at) {
  Floats depths[Count];
  Floats next_hole = splat(Count % 2 == 0 ? INFINITY : 0);
#pragma GCC unroll 25
  for (int i = 0; i < Count; ++i) {
    const Floats depth = depth_at(i);
    const Floats hole = IfThenElseZero(Eq(depth, Zero(f32)), splat(INFINITY));
    depths[i] = Or(depth, And(hole, next_hole));
    next_hole = Xor(next_hole, hole);
  }
  sort_by_network<Count>([&](int low, int high) HWY_ATTR {
    const Floats least = Min(depths[low], depths[high]);
    depths[high] = Max(depths[low], depths[high]);
    depths[low] = least;
  });
  return depths[(Count - 1) / 2];
}

}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
