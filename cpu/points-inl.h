// The vector forms of core/camera.h, with the same order of operations.
#if defined(DEPTHSCOPE_CPU_POINTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DEPTHSCOPE_CPU_POINTS_INL_H
#undef DEPTHSCOPE_CPU_POINTS_INL_H
#else
#define DEPTHSCOPE_CPU_POINTS_INL_H
#endif

#include "core/passes/rays.h"
#include "cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {

struct Points {
  Floats x, y, z;
};

HWY_INLINE Points operator-(const Points& a, const Points& b) {
  return {Sub(a.x, b.x), Sub(a.y, b.y), Sub(a.z, b.z)};
}

HWY_INLINE Points unproject(const Rays& rays, int x, int y, Floats depth) {
  return {load(rays.across(y) + x) * depth, load(rays.down(y) + x) * depth, depth};
}

HWY_INLINE Floats dot(Vec3 a, const Points& b) {
  return splat(a.x) * b.x + splat(a.y) * b.y + splat(a.z) * b.z;
}

HWY_INLINE Floats dot(const Points& a, const Points& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

HWY_INLINE Points cross(const Points& a, const Points& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

HWY_INLINE Points moved(const Pose& pose, const Points& points) {
  return {dot(pose.row_x, points) + splat(pose.translation.x),
          dot(pose.row_y, points) + splat(pose.translation.y),
          dot(pose.row_z, points) + splat(pose.translation.z)};
}

HWY_INLINE void distort(const Distortion& lens, Floats& x, Floats& y) {
  const Floats xx = x * x, yy = y * y, xy = x * y, rr = xx + yy;
  const auto series = [&](float a, float b, float c) HWY_ATTR {
    return splat(1) + rr * (splat(a) + rr * (splat(b) + rr * splat(c)));
  };
  const Floats radial = series(lens.k1, lens.k2, lens.k3) / series(lens.k4, lens.k5, lens.k6);
  x = x * radial + (splat(2 * lens.p1) * xy + splat(lens.p2) * (rr + (xx + xx)));
  y = y * radial + (splat(2 * lens.p2) * xy + splat(lens.p1) * (rr + (yy + yy)));
}

}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
