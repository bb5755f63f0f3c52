// The vector form of core/passes/follow.h, which traces each pixel once for all planes.
#if defined(DEPTHSCOPE_CPU_FOLLOW_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DEPTHSCOPE_CPU_FOLLOW_INL_H
#undef DEPTHSCOPE_CPU_FOLLOW_INL_H
#else
#define DEPTHSCOPE_CPU_FOLLOW_INL_H
#endif

#include <cstring>
#include "core/passes/follow.h"
#include "cpu/kernel.h"
#include "cpu/points-inl.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {

// Where a lane has no history, it points at the first pixel.
struct Origins {
  Ints corner, nearest;
  Floats across, down, scale;
  FloatMask is_seen;

  [[nodiscard]] HWY_INLINE Floats blend(Floats a, Floats b, Floats c, Floats d) const {
    const Floats upper = a + (b - a) * across, lower = c + (d - c) * across;
    return IfThenElseZero(is_seen, upper + (lower - upper) * down);
  }
  [[nodiscard]] HWY_INLINE Ints if_seen(Ints values) const {
    return IfThenElseZero(RebindMask(i32, is_seen), values);
  }
};

HWY_INLINE Origins trace(const Follow& follow, const Pose& to_last, const Points& seen,
                         int stride) {
  const Camera& camera = follow.camera;
  const Points point = moved(to_last, seen);
  const Floats inverse = splat(1) / point.z, half = splat(0.5F);
  Floats u = point.x * inverse, v = point.y * inverse;
  FloatMask is_seen = And(And(is_reading(seen.z), Gt(point.z, splat(1e-6F))),
                          Le(u * u + v * v, splat(follow.ray_limit_squared)));
  if (follow.is_distorted != 0) distort(camera.distortion, u, v);
  u = u * splat(camera.fx) + splat(camera.cx), v = v * splat(camera.fy) + splat(camera.cy);
  is_seen = And(And(is_seen, And(Ge(u, Zero(f32)), Ge(v, Zero(f32)))),
                And(Lt(u, splat(camera.size.width - 1)), Lt(v, splat(camera.size.height - 1))));
  u = IfThenElseZero(is_seen, u), v = IfThenElseZero(is_seen, v);
  const Ints x = to_fitting_ints(u), y = to_fitting_ints(v), row = Set(i32, stride);
  const Floats across = u - to_floats(x), down = v - to_floats(y);
  const Ints corner = y * row + x;
  const Ints nearest = corner + IfThenElseZero(RebindMask(i32, Gt(across, half)), Set(i32, 1)) +
                       IfThenElseZero(RebindMask(i32, Gt(down, half)), row);
  return {corner, nearest, across, down, seen.z * inverse, is_seen};
}

HWY_INLINE Floats followed_floats(const Origins& from, View<const float> plane, bool is_depth) {
  const float *upper = plane.data, *lower = upper + plane.stride;
  const Floats a = GatherIndex(f32, upper, from.corner),
               b = GatherIndex(f32, upper + 1, from.corner);
  const Floats c = GatherIndex(f32, lower, from.corner),
               d = GatherIndex(f32, lower + 1, from.corner);
  const Floats blended = from.blend(a, b, c, d);
  if (!is_depth) return blended;
  const FloatMask is_smooth =
      Gt(lesser(lesser(a, b), lesser(c, d)),
         splat(Follow::one_surface) * greater(greater(a, b), greater(c, d)));
  const FloatMask is_right = Gt(from.across, splat(0.5F));
  const Floats nearest = IfThenElse(Gt(from.down, splat(0.5F)), IfThenElse(is_right, d, c),
                                    IfThenElse(is_right, b, a));
  return IfThenElseZero(from.is_seen, IfThenElse(is_smooth, blended, nearest) * from.scale);
}

// Reads three bytes past each pixel, which a plane's margin allows.
HWY_INLINE Ints levels_from(const uint8_t* plane, Ints at) {
  return GatherOffset(i32, reinterpret_cast<const int32_t*>(plane), at);
}

HWY_INLINE Ints blended_levels(const Origins& from, View<const uint8_t> plane) {
  const Words upper = BitCast(u32, levels_from(plane.data, from.corner));
  const Words lower = BitCast(u32, levels_from(plane.data + plane.stride, from.corner));
  return to_fitting_ints(from.blend(to_floats(channel<0>(upper)), to_floats(channel<1>(upper)),
                                    to_floats(channel<0>(lower)), to_floats(channel<1>(lower))) +
                         splat(0.5F));
}

inline void follow_row(const Call& call, const std::array<PlaneView, 4>& to, int y) {
  const Follow follow = *call.table<Follow>(1);
  const Pose to_last = follow.to_last(*call.motion);
  const Rays rays{call.table<float>(), call.out.size};
  const auto& [depth, counts, guide, unused] = call.before;
  const View<const float> previous = depth.as<const float>();
  const float* current = call.in[0].as<float>().row(y);
  for (int x = 0; x < previous.width; x += lanes) {
    const Floats now = load(current + x);
    const Floats distance = IfThenElse(is_reading(now), now, load(previous.row(y) + x));
    const Origins from = trace(follow, to_last, unproject(rays, x, y, distance), previous.stride);
    store(followed_floats(from, previous, true), &to[0].as<float>().at(x, y));
    if (counts.kind == Kind::mask) {
      const Ints levels = levels_from(counts.as<uint8_t>().data, from.nearest);
      store_levels(from.if_seen(And(levels, Set(i32, 255))), &to[1].as<uint8_t>().at(x, y));
    } else {
      store(from.if_seen(GatherIndex(i32, counts.as<int32_t>().data, from.nearest)),
            &to[1].as<int32_t>().at(x, y));
    }
    if (!call.in[1]) continue;
    if (guide.kind == Kind::mask) {
      store_levels(blended_levels(from, guide.as<const uint8_t>()), &to[2].as<uint8_t>().at(x, y));
    } else {
      store(followed_floats(from, guide.as<const float>(), false), &to[2].as<float>().at(x, y));
    }
  }
}

inline Call with_history_followed(const Call& call, Workspace& workspace) {
  if (call.motion == nullptr || Follow::stays(*call.motion)) return call;
  // A single row has no row below it to read.
  const bool has_history = call.motion->movement == Movement::moved && call.out.size.height > 1;
  Call followed = call;
  for (PlaneView& plane : followed.before) {
    if (!plane) continue;
    plane.data = workspace.take<std::byte>(plane.bytes());
    if (!has_history) std::memset(plane.data, 0, plane.bytes());
  }
  if (has_history)
    for_rows(call.out.size.height,
             [&](int y, int /*worker*/) { follow_row(call, followed.before, y); });
  return followed;
}

}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
