#pragma once

#include "io/demo/props.h"

// Where a ray first meets a prop, solved for directly, which is much quicker than marching. Rays
// and normals are in the prop's own frame.
namespace depthscope::demo {

struct Ray {
  Vec3 origin, direction;
  [[nodiscard]] Vec3 at(float depth) const { return origin + direction * depth; }
};

struct Hit {
  float depth = INFINITY;
  Vec3 outward;  // the normal, of any length
};

// The depths between which a ray is within the prop's bounding box; none unless `enter` < `leave`.
struct Passage {
  float enter, leave;
};

inline Passage passage_through(Vec3 half, const Ray& ray) {
  const auto slab = [](float reach, float origin, float direction) {
    const float inverse = 1 / direction;
    const float a = (-reach - origin) * inverse, b = (reach - origin) * inverse;
    return Passage{lesser(a, b), greater(a, b)};
  };
  const Passage x = slab(half.x, ray.origin.x, ray.direction.x),
                y = slab(half.y, ray.origin.y, ray.direction.y),
                z = slab(half.z, ray.origin.z, ray.direction.z);
  return {greater(x.enter, greater(y.enter, z.enter)), lesser(x.leave, lesser(y.leave, z.leave))};
}

// The ray starts on the prop's bounding box, which keeps the numbers small.
Hit first_hit(const Prop& prop, const Ray& ray);

}  // namespace depthscope::demo
