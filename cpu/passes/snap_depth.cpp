#include "core/passes/snap_depth.h"
#include <bit>
#include "cpu/kernel.h"
#include "cpu/lower_median-inl.h"
#include "cpu/neighbours-inl.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {
namespace {

// The vector form of SnapDepth::rise. `reading(k)` is k pixels along.
template <class Reading>
HWY_INLINE Floats rises(Floats own, const Reading& reading) {
  const auto or_else = [](Floats depth, Floats otherwise)
                           HWY_ATTR { return IfThenElse(is_reading(depth), depth, otherwise); };
  const Floats before = or_else(reading(-1), own), after = or_else(reading(1), own);
  return (after - before + (or_else(reading(2), after) - or_else(reading(-2), before))) / splat(6);
}

// Few pixels are on a ramp, so vectors only find them.
template <class Pixel>
HWY_INLINE void redo_lanes(FloatMask chosen, int x, int width, float* out, const Pixel& pixel) {
  for (uint64_t bits = lane_bits(And(chosen, FirstN(f32, width - x))); bits != 0; bits &= bits - 1)
    out[x + std::countr_zero(bits)] = pixel(x + std::countr_zero(bits));
}

HWY_FLATTEN void snap_row(const SnapDepth pass, const float* const* rows, int y,
                          View<const float> in, View<const Rgba> guide, float* out) {
  const Limits limits(pass.slant);
  for (int x = 0; x < in.width; x += lanes) {
    const Floats own = load(rows[0] + x), limit = limits.at(own);
    const Floats across = rises(own, [&](int k) HWY_ATTR { return load(rows[0] + x + k); });
    const Floats down = rises(own, [&](int k) HWY_ATTR { return load(rows[k] + x); });
    store(own, out + x);
    redo_lanes(Gt(across * across + down * down, limit * limit), x, in.width, out,
               [&](int column) HWY_ATTR { return pass.at(column, y, in, guide); });
  }
}

// The vector form of SnapDepth::Comb. The first and last rows and columns are amid nothing.
void comb_row(View<const float> in, View<const float> snapped, int y, float* out) {
  std::copy_n(snapped.row(y), in.width, out);
  for (int x = 1; y > 0 && y + 1 < in.height && x + 1 < in.width; x += lanes) {
    const auto has_moved = [&](int u, int v)
                               HWY_ATTR { return Ne(load(&snapped.at(u, v)), load(&in.at(u, v))); };
    FloatMask is_amid = And(has_moved(x, y), FirstN(f32, in.width - 1 - x));
    if (AllFalse(f32, is_amid)) continue;
    is_amid = And(is_amid, And(And(has_moved(x - 1, y), has_moved(x + 1, y)),
                               And(has_moved(x, y - 1), has_moved(x, y + 1))));
    Floats around[9];
    for (int i = 0; i < 9; ++i) around[i] = load(&snapped.at(x + i % 3 - 1, y + i / 3 - 1));
    float medians[lanes];
    store(lower_medians(around), medians);
    redo_lanes(is_amid, x, in.width, out, [&](int column) HWY_ATTR { return medians[column - x]; });
  }
}

void run_snap_depth(Calls calls, Workspace& workspace) {
  const Call& call = calls[0];
  const auto in = call.in[0].as<const float>();
  const View<float> snapped = workspace.take_plane<float>(call.out.size),
                    out = call.out.as<float>();
  for_windows(call.in[0], 2, workspace, [&](int y, const float* const* rows) {
    snap_row(call.parameters<SnapDepth>(), rows, y, in, call.in[1].as<const Rgba>(),
             snapped.row(y));
  });
  for_rows(in.height, [&](int y, int /*worker*/) {
    comb_row(in, {snapped.data, in.width, in.height, snapped.stride}, y, out.row(y));
  });
}

void add_snap_depth(Kernels& kernels) { kernels.add({"snap_depth"}, run_snap_depth); }

}  // namespace
}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
DS_EXPORT_KERNELS(snap_depth)
#endif
