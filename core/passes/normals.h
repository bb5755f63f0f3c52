#pragma once

#include <cfloat>
#include <cmath>

#include "core/call.h"
#include "core/passes/blank.h"
#include "core/passes/neighbours.h"
#include "core/passes/rays.h"
#include "core/passes/tolerance.h"

namespace depthscope {

// Table 0: the rays.
struct Normals {
  static constexpr int max_radius = 16;

  int radius;
  Tolerance tolerance;

  [[nodiscard]] DS_PIXEL Rgba at(int x, int y, const View<const float>& in,
                                 const Rays& rays) const {
    const float depth = in.at(x, y), limit = tolerance.at(depth) * radius;
    const Vec3 own = rays.point(x, y, depth);
    const auto point = [&](int column, int row) {
      const float other = depth_at(in, column, row);
      return other > 0 && fabsf(other - depth) <= limit ? rays.point(column, row, other) : own;
    };
    const Vec3 normal = cross(point(x, y + radius) - point(x, y - radius),
                              point(x + radius, y) - point(x - radius, y));
    const float square = dot(normal, normal);
    if (!(depth > 0 && square >= FLT_MIN && square <= FLT_MAX)) return blank<Rgba>();
    const float scale = (dot(normal, own) > 0 ? -127.5F : 127.5F) / sqrtf(square);
    return {static_cast<uint8_t>(128 + normal.x * scale),
            static_cast<uint8_t>(128 - normal.y * scale),
            static_cast<uint8_t>(128 - normal.z * scale), 255};
  }
};

void compute_normals(const auto& loops, const Call& call) {
  loops.each_pixel(call.parameters<Normals>(), call.in[0].as<const float>(),
                   Rays{call.table<float>(), call.out.size});
}

}  // namespace depthscope
