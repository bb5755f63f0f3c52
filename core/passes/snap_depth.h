#pragma once

#include "core/call.h"
#include "core/passes/median.h"
#include "core/passes/tolerance.h"

namespace depthscope {

struct SnapDepth {
  static constexpr int max_radius = 64;
  static constexpr int plain_edge = 120;  // in color_distance; a stronger one counts no more
  static constexpr float pull_to_middle = 64;
  static constexpr float sure_share = 0.15F;  // this close to an end, colour has no say

  int radius;
  Tolerance slant, jump;

  // How far along (dx, dy) depth goes on changing steeply with the sign of `way`; `radius` where
  // it does not stop.
  [[nodiscard]] DS_PIXEL int walk(int x, int y, const View<const float>& in, int dx, int dy,
                                  float way, float least_step) const {
    const int room = lesser(dx > 0   ? in.width - 1 - x
                            : dx < 0 ? x
                                     : radius + 1,
                            dy > 0   ? in.height - 1 - y
                            : dy < 0 ? y
                                     : radius + 1);
    const int stride = dy * in.stride + dx;
    int walked = 0;
    for (const float* at = &in.at(x, y); walked < lesser(radius, room); ++walked, at += stride) {
      const float next = at[stride];
      if (next == 0) break;
      if ((next - *at) * way > least_step) continue;
      const float after = walked + 1 < room ? at[stride + stride] : 0;
      if (!(after > 0 && (after - *at) * way > 2 * least_step)) break;
    }
    return walked;
  }

  // Where the edge in colour is, from 0 at the near end to 1 at the far one. It is a mean, as the
  // one strongest edge would differ from each line to the next.
  [[nodiscard]] DS_PIXEL static float cut(const float* depth, int depth_stride, const Rgba* color,
                                          int color_stride, int steps) {
    const float near = *depth, per_gap = 0.5F / (depth[steps * depth_stride] - near);
    float total = pull_to_middle, sum = pull_to_middle / 2;
    for (int k = 0; k < steps; ++k, depth += depth_stride, color += color_stride) {
      const float share = clamped((*depth + depth[depth_stride] - 2 * near) * per_gap, 0.0F, 1.0F);
      const int edge = lesser(color_distance(*color, color[color_stride]), int{plain_edge});
      const float weight = static_cast<float>(edge * edge) * (share * (1 - share));
      total += weight;
      sum += weight * share;
    }
    return sum / total;
  }

  // Over two pixels each way, as a sensor's ramp is often a flight of stairs.
  [[nodiscard]] DS_PIXEL static float rise(int x, int y, const View<const float>& in, int dx,
                                           int dy) {
    const auto reading = [&](int k, float otherwise) {
      const float depth = depth_at(in, x + k * dx, y + k * dy);
      return depth > 0 ? depth : otherwise;
    };
    const float before = reading(-1, in.at(x, y)), after = reading(1, in.at(x, y));
    return (after - before + (reading(2, after) - reading(-2, before))) / 6;
  }

  [[nodiscard]] DS_PIXEL float at(int x, int y, const View<const float>& in,
                                  const View<const Rgba>& guide) const {
    const float depth = in.at(x, y), limit = slant.at(depth);
    const float across = rise(x, y, in, 1, 0), down = rise(x, y, in, 0, 1);
    if (!(depth > 0 && across * across + down * down > limit * limit)) return depth;

    const int dx = 2 * fabsf(across) < fabsf(down) ? 0 : across > 0 ? 1 : -1;
    const int dy = 2 * fabsf(down) < fabsf(across) ? 0 : down > 0 ? 1 : -1;
    const float least_step = limit * (dx != 0 && dy != 0 ? 0.7F : 0.5F);
    const int back = walk(x, y, in, -dx, -dy, -1, least_step),
              on = walk(x, y, in, dx, dy, 1, least_step);
    const float near = in.at(x - back * dx, y - back * dy), far = in.at(x + on * dx, y + on * dy);
    if (back == radius || on == radius || !(far - near > jump.at(near))) return depth;

    if (depth - near < sure_share * (far - near)) return near;
    if (far - depth < sure_share * (far - near)) return far;
    const int u = x - back * dx, v = y - back * dy;
    const float share = guide.data == nullptr
                            ? 0.5F
                            : cut(&in.at(u, v), dy * in.stride + dx, &guide.at(u, v),
                                  dy * guide.stride + dx, back + on);
    return depth - near > share * (far - near) ? far : near;
  }

  // Within a wide ramp a reading joins most of its neighbours, so that the edge is not frayed.
  struct Comb {
    [[nodiscard]] DS_PIXEL float at(int x, int y, const View<const float>& in,
                                    const View<const float>& snapped) const {
      const auto has_moved = [&](int u, int v) {
        return depth_at(snapped, u, v) != depth_at(in, u, v);
      };
      const bool is_amid = has_moved(x, y) && has_moved(x - 1, y) && has_moved(x + 1, y) &&
                           has_moved(x, y - 1) && has_moved(x, y + 1);
      return is_amid ? MedianWindow<1>{}.at(x, y, snapped) : snapped.at(x, y);
    }
  };
};

void compute_snap_depth(const auto& loops, const Call& call) {
  const auto in = call.in[0].as<const float>();
  const auto snapped =
      loops.scratch_pixels(call.parameters<SnapDepth>(), in, call.in[1].as<const Rgba>());
  loops.each_pixel(SnapDepth::Comb{}, in, snapped);
}

}  // namespace depthscope
