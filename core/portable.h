#pragma once

// Marks the per-pixel maths that both backends compile.
#ifdef __CUDACC__
#define DS_PIXEL __host__ __device__ __forceinline__
#else
#define DS_PIXEL inline
#endif

namespace depthscope {

// Plain comparisons, because fminf and fmaxf rank zeros differently on the host and the device.
template <class T>
DS_PIXEL constexpr T lesser(T a, T b) {
  return a < b ? a : b;
}

template <class T>
DS_PIXEL constexpr T greater(T a, T b) {
  return a > b ? a : b;
}

// NaN becomes `low`.
template <class T>
DS_PIXEL constexpr T clamped(T value, T low, T high) {
  return lesser(greater(value, low), high);
}

template <class T>
DS_PIXEL constexpr T divide_up(T value, T step) {
  return (value + step - 1) / step;
}

template <class T>
DS_PIXEL constexpr T round_up(T value, T step) {
  return divide_up(value, step) * step;
}

}  // namespace depthscope
