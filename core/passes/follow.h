#pragma once

#include <cmath>
#include <type_traits>

#include "core/call.h"
#include "core/passes/rays.h"

namespace depthscope {

// Carries a pass's history along with the camera: each pixel's reading is traced back to where the
// frame before saw that point.
struct Follow {
  static constexpr float one_surface = 0.95F;  // the least ratio of readings that are blended

  // Where a pixel was: among the four from (x, y) to the right and down.
  struct Origin {
    int x = 0, y = 0;
    float across = 0, down = 0;
    float scale = 0;  // of depths there to depths here; 0 where it has no history

    template <class T>
    [[nodiscard]] DS_PIXEL T nearest(View<const T> plane) const {
      return scale > 0 ? plane.at(x + (across > 0.5F ? 1 : 0), y + (down > 0.5F ? 1 : 0)) : T{};
    }
    [[nodiscard]] DS_PIXEL float blend(float a, float b, float c, float d) const {
      const float upper = a + (b - a) * across, lower = c + (d - c) * across;
      return upper + (lower - upper) * down;
    }
    template <class T>
    [[nodiscard]] DS_PIXEL float blended(View<const T> plane) const {
      if (scale == 0) return 0;
      return blend(plane.at(x, y), plane.at(x + 1, y), plane.at(x, y + 1), plane.at(x + 1, y + 1));
    }
    // Never blended across an edge. What has just been uncovered gets the depth of what hid it,
    // which the pass then takes for motion.
    [[nodiscard]] DS_PIXEL float depth(View<const float> plane) const {
      if (scale == 0) return 0;
      const float a = plane.at(x, y), b = plane.at(x + 1, y);
      const float c = plane.at(x, y + 1), d = plane.at(x + 1, y + 1);
      const bool is_smooth =
          lesser(lesser(a, b), lesser(c, d)) > one_surface * greater(greater(a, b), greater(c, d));
      return (is_smooth ? blend(a, b, c, d) : nearest(plane)) * scale;
    }
  };

  Camera camera;
  Pose from_rig;
  float ray_limit_squared;
  int is_distorted;

  [[nodiscard]] static Follow of(const Camera& camera) {
    return {camera, camera.to_rig.inverse(), camera.ray_limit_squared(), camera.is_distorted()};
  }
  // Whether history stays where it is.
  [[nodiscard]] DS_PIXEL static bool stays(const Motion& motion) {
    return motion.movement == Movement::still || motion.movement == Movement::unseen;
  }
  // From the camera's coordinates now to those at the frame before.
  [[nodiscard]] DS_PIXEL Pose to_last(const Motion& motion) const {
    return from_rig * motion.to_last * camera.to_rig;
  }

  [[nodiscard]] DS_PIXEL Origin origin(const Pose& to_last, Vec3 seen) const {
    const float depth = seen.z;
    const Vec3 point = to_last.apply(seen);
    const float inverse = 1 / point.z;
    Vec2 ray{point.x * inverse, point.y * inverse};
    const bool is_ahead =
        depth > 0 && point.z > 1e-6F && ray.x * ray.x + ray.y * ray.y <= ray_limit_squared;
    if (is_distorted != 0) ray = camera.distortion.apply(ray);
    const float u = ray.x * camera.fx + camera.cx, v = ray.y * camera.fy + camera.cy;
    if (!(is_ahead && u >= 0 && v >= 0 && u < camera.size.width - 1 && v < camera.size.height - 1))
      return {};
    const float left = floorf(u), top = floorf(v);
    return {static_cast<int>(left), static_cast<int>(top), u - left, v - top, depth * inverse};
  }
};

// One plane of history, carried along. Its tables are the rays and the Follow.
struct Followed {
  enum class As { depth, nearest, blended };

  const Follow* follow;
  const Motion* motion;
  Rays rays;
  View<const float> current, previous;
  As way;

  template <class T>
  [[nodiscard]] DS_PIXEL T at(int x, int y, View<const T> plane) const {
    if (Follow::stays(*motion)) return plane.at(x, y);
    if (motion->movement != Movement::moved) return T{};
    // A hole has no distance, so it goes by the last one that its pixel had.
    const float depth = current.at(x, y) > 0 ? current.at(x, y) : previous.at(x, y);
    const Follow::Origin origin = follow->origin(follow->to_last(*motion), rays.point(x, y, depth));
    if constexpr (std::is_same_v<T, float>) {
      return way == As::depth ? origin.depth(plane) : origin.blended(plane);
    } else if constexpr (std::is_same_v<T, uint8_t>) {
      if (way == As::blended) return static_cast<uint8_t>(floorf(origin.blended(plane) + 0.5F));
    }
    return origin.nearest(plane);
  }
};

// The call, with its history where the camera now sees it: [0] is depth, [1] is what must not be
// blended, and [2] is the guide's, if there is one.
Call with_history_followed(const auto& loops, Call call) {
  if (call.motion == nullptr) return call;
  const View<const float> previous = call.before[0].as<const float>();
  const auto carry = [&]<class T>(PlaneView& plane, T /*pixel*/, Followed::As way) {
    const Followed block{
        call.table<Follow>(1),        call.motion, {call.table<float>(), plane.size},
        call.in[0].as<const float>(), previous,    way};
    const View<const T> carried = loops.scratch_pixels(block, plane.as<const T>());
    plane.data = const_cast<T*>(carried.data);
    plane.pitch = carried.stride * sizeof(T);
  };
  auto& [depth, counts, guide, unused] = call.before;
  carry(depth, float{}, Followed::As::depth);
  counts.kind == Kind::mask ? carry(counts, uint8_t{}, Followed::As::nearest)
                            : carry(counts, uint32_t{}, Followed::As::nearest);
  if (!call.in[1]) return call;
  guide.kind == Kind::mask ? carry(guide, uint8_t{}, Followed::As::blended)
                           : carry(guide, float{}, Followed::As::blended);
  return call;
}

}  // namespace depthscope
