#include "io/demo/hits.h"

namespace depthscope::demo {
namespace {

constexpr float touching_m = 1e-5F;

// Distance from a convex shape is convex along a ray, so Newton's method cannot overshoot.
Hit hit_box(const Prop& box, const Ray& ray) {
  // A sharp edge has no normal, so it is rounded by less than a sensor could tell.
  const float rounding = greater(box.rounding, 1e-4F);
  const Vec3 core = box.half - Vec3{rounding, rounding, rounding};
  float depth = 0;
  for (int step = 0; step < 16; ++step) {
    const Vec3 p = ray.at(depth);
    const Vec3 outward = p - Vec3{clamped(p.x, -core.x, core.x), clamped(p.y, -core.y, core.y),
                                  clamped(p.z, -core.z, core.z)};
    const float from_core = length(outward), approach = -dot(outward, ray.direction);
    if (approach <= 0) break;
    if (from_core - rounding < touching_m) return {depth, outward};
    depth += (from_core - rounding) * from_core / approach;
  }
  return {};
}

// The root at which a t² + 2 b t + c turns negative.
float way_in(float a, float b, float c) {
  const float discriminant = b * b - a * c;
  return discriminant > 0 ? -(b + std::sqrt(discriminant)) / a : INFINITY;
}

Hit hit_ellipsoid(const Prop& ellipsoid, const Ray& ray) {
  const Vec3 inverse{1 / ellipsoid.half.x, 1 / ellipsoid.half.y, 1 / ellipsoid.half.z};
  const Ray round{tinted(ray.origin, inverse), tinted(ray.direction, inverse)};
  const float depth =
      way_in(dot(round.direction, round.direction), dot(round.origin, round.direction),
             dot(round.origin, round.origin) - 1);
  return {depth, tinted(round.at(depth), inverse)};
}

Hit hit_cone(const Prop& cone, const Ray& ray) {
  const auto [o, d] = ray;
  const float slope = (cone.half.z - cone.half.x) / (2 * cone.half.y);
  const float radius = (cone.half.x + cone.half.z) / 2 + slope * o.y, growth = slope * d.y;
  const float outside = o.x * o.x + o.z * o.z - radius * radius;
  if (outside <= 0 && std::abs(o.y) > cone.half.y - touching_m) return {0, {0, o.y, 0}};
  const float depth = way_in(d.x * d.x + d.z * d.z - growth * growth,
                             o.x * d.x + o.z * d.z - radius * growth, outside);
  const Vec3 p = ray.at(depth);
  if (!(std::abs(p.y) <= cone.half.y)) return {};
  return {depth, {p.x, -slope * (radius + growth * depth), p.z}};
}

}  // namespace

Hit first_hit(const Prop& prop, const Ray& ray) {
  if (prop.form == Form::box) return hit_box(prop, ray);
  return prop.form == Form::cone ? hit_cone(prop, ray) : hit_ellipsoid(prop, ray);
}

}  // namespace depthscope::demo
