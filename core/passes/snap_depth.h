#pragma once

#include "core/call.h"
#include "core/passes/neighbours.h"
#include "core/passes/tolerance.h"

namespace depthscope {

struct SnapDepth {
  static constexpr int max_radius = 64;
  // In color_distance. Ends that are more alike than this leave the choice to depth.
  static constexpr float telling_color = 40;

  int radius;
  Tolerance slant, jump;

  struct End {
    int x, y;
    float depth;  // 0 where the ramp does not end within the radius
  };

  // Goes along (dx, dy) for as long as depth changes steeply with the sign of `way`.
  [[nodiscard]] DS_PIXEL End end_of_ramp(int x, int y, const View<const float>& in, int dx, int dy,
                                         float way, float least_step) const {
    float depth = in.at(x, y);
    for (int walked = 0; walked < radius; ++walked, x += dx, y += dy) {
      const float next = depth_at(in, x + dx, y + dy), after = depth_at(in, x + 2 * dx, y + 2 * dy);
      const bool goes_on = next > 0 && ((next - depth) * way > least_step ||
                                        (after > 0 && (after - depth) * way > 2 * least_step));
      if (!goes_on) return {x, y, depth};
      depth = next;
    }
    return {x, y, 0};
  }

  [[nodiscard]] DS_PIXEL static float rise(float before, float own, float after) {
    return (after > 0 ? after : own) - (before > 0 ? before : own);
  }

  [[nodiscard]] DS_PIXEL float at(int x, int y, const View<const float>& in,
                                  const View<const Rgba>& guide) const {
    const float depth = in.at(x, y), limit = slant.at(depth);
    const float across = rise(depth_at(in, x - 1, y), depth, depth_at(in, x + 1, y));
    const float down = rise(depth_at(in, x, y - 1), depth, depth_at(in, x, y + 1));
    if (!(depth > 0 && across * across + down * down > 4 * limit * limit)) return depth;

    const int dx = 2 * fabsf(across) < fabsf(down) ? 0 : across > 0 ? 1 : -1;
    const int dy = 2 * fabsf(down) < fabsf(across) ? 0 : down > 0 ? 1 : -1;
    const float least_step = limit * (dx != 0 && dy != 0 ? 0.7F : 0.5F);
    const End near = end_of_ramp(x, y, in, -dx, -dy, -1, least_step);
    const End far = end_of_ramp(x, y, in, dx, dy, 1, least_step);
    const float gap = far.depth - near.depth;
    if (!(near.depth > 0 && gap > jump.at(near.depth))) return depth;

    // Above 0 for the far side.
    float lean = (depth - near.depth) / gap - 0.5F;
    if (guide.data != nullptr && depth != near.depth && depth != far.depth) {
      const auto to_near = static_cast<float>(color_distance(guide.at(x, y), guide.at(near.x, near.y)));
      const auto to_far = static_cast<float>(color_distance(guide.at(x, y), guide.at(far.x, far.y)));
      lean += (to_near - to_far) / (to_near + to_far + telling_color);
    }
    return lean > 0 ? far.depth : near.depth;
  }
};

void compute_snap_depth(const auto& loops, const Call& call) {
  loops.each_pixel(call.parameters<SnapDepth>(), call.in[0].as<const float>(),
                   call.in[1].as<const Rgba>());
}

}  // namespace depthscope
