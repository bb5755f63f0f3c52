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

HWY_INLINE void order_lanes(Floats& low, Floats& high) {
  const Floats least = lesser(low, high);
  high = greater(low, high);
  low = least;
}

template <int Count, int... Step>
HWY_INLINE void sort_vectors(Floats (&values)[Count],
                             std::integer_sequence<int, Step...> /*steps*/) {
  (order_lanes(values[sorting_network<Count>.low[Step]], values[sorting_network<Count>.high[Step]]),
   ...);
}

template <int Count>
HWY_INLINE void sort_vectors(Floats (&values)[Count]) {
  sort_vectors(values, SortingSteps<Count>());
}

template <int Count>
HWY_INLINE Floats lower_medians(Floats (&depths)[Count]) {
  Floats least = depths[0];
#pragma GCC unroll 25
  for (int i = 1; i < Count; ++i) least = lesser(least, depths[i]);
  if (!AllTrue(f32, is_reading(least))) {
    Floats next_hole = splat(Count % 2 == 0 ? INFINITY : 0);
#pragma GCC unroll 25
    for (int i = 0; i < Count; ++i) {
      const Floats hole = IfThenElseZero(Eq(depths[i], Zero(f32)), splat(INFINITY));
      depths[i] = Or(depths[i], And(hole, next_hole));
      next_hole = Xor(next_hole, hole);
    }
  }
  sort_vectors(depths);
  return depths[(Count - 1) / 2];
}

}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
