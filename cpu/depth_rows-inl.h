// The steps that turn a stored row into a row of metres, for kernels that fuse them.
#if defined(DEPTHSCOPE_CPU_DEPTH_ROWS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DEPTHSCOPE_CPU_DEPTH_ROWS_INL_H
#undef DEPTHSCOPE_CPU_DEPTH_ROWS_INL_H
#else
#define DEPTHSCOPE_CPU_DEPTH_ROWS_INL_H
#endif

#include <cstring>
#include "core/call.h"
#include "core/passes/scale_offset.h"
#include "cpu/each_pixel-inl.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {

HWY_INLINE Floats as_readings(Floats metres) {
  return IfThenElseZero(And(is_reading(metres), Le(metres, splat(farthest_m))), metres);
}

// One vector of stored values as floats, with 0 for `invalid`.
template <class T>
HWY_INLINE Floats load_stored(const T* at, T invalid) {
  if constexpr (std::is_same_v<T, double>) {
    constexpr ScalableTag<double> f64;
    constexpr Half<decltype(f32)> half;
    const auto narrow = [&](const double* from) HWY_ATTR {
      const auto values = LoadU(f64, from);
      return DemoteTo(half, IfThenZeroElse(Eq(values, Set(f64, invalid)), values));
    };
    return Combine(f32, narrow(at + lanes / 2), narrow(at));
  } else if constexpr (std::is_same_v<T, float>) {
    return IfThenZeroElse(Eq(load(at), splat(invalid)), load(at));
  } else {
    Ints values = Zero(i32);
    if constexpr (std::is_same_v<T, int32_t>) {
      values = load(at);
    } else {
      values = PromoteTo(i32, LoadU(Rebind<T, decltype(i32)>(), at));
    }
    return to_floats(IfThenZeroElse(Eq(values, Set(i32, invalid)), values));
  }
}

template <class T>
void ingest_depth_row(const RawView& raw, int y, float* out) {
  const T invalid = invalid_sample<T>(raw.format);
  const Floats unit = splat(raw.format.metres_per_unit);
  const std::byte* row = raw.row(y);
  const int width = raw.size.width;
  int x = 0;
  for (; x + lanes <= width; x += lanes) {
    fetch_ahead(row + x * sizeof(T));
    const Floats stored = load_stored(reinterpret_cast<const T*>(row + x * sizeof(T)), invalid);
    store(as_readings(Mul(stored, unit)), out + x);
  }
  if (x == width) return;
  T rest[lanes] = {};  // a stored row has no padding to read into
  std::memcpy(rest, row + x * sizeof(T), (width - x) * sizeof(T));
  store(as_readings(Mul(load_stored(rest, invalid), unit)), out + x);
}

inline void ingest_depth_row(const RawView& raw, int y, float* out) {
  switch (raw.format.sample) {
    case Sample::u8: return ingest_depth_row<uint8_t>(raw, y, out);
    case Sample::u16: return ingest_depth_row<uint16_t>(raw, y, out);
    case Sample::i32: return ingest_depth_row<int32_t>(raw, y, out);
    case Sample::f32: return ingest_depth_row<float>(raw, y, out);
    case Sample::f64: return ingest_depth_row<double>(raw, y, out);
  }
}

// Row `y` after `steps`, which are ingest_depth and perhaps scale_offset. A strip that only looks
// at a neighbour's row passes `is_own` false, and then writes to no plane. `scratch` is a padded
// row.
inline const float* ingested_row(Calls steps, int y, bool is_own, float* scratch) {
  const auto target = [&](const Call& call) {
    return is_own && call.out ? call.out.as<float>().row(y) : scratch;
  };
  ingest_depth_row(steps[0].raw, y, target(steps[0]));
  if (steps.size() > 1)
    map_row(target(steps[1]), steps[1].out.size.width, steps[1].parameters<ScaleOffset>(),
            target(steps[0]));
  return target(steps.back());
}

}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
