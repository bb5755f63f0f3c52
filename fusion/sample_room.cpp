#include "fusion/sample_room.h"

#include <algorithm>

#include "core/length.h"
#include "core/parallel.h"

namespace depthscope::fusion::sample_room {
namespace {

constexpr Box walls{{-2.03F, -1.52F, -1.01F}, {2.03F, 1.02F, 3.01F}};
constexpr Vec3 pillar_axis{0.3F, 0, 2};  // upright
constexpr float pillar_radius_m = 0.3F;

Vec3 level(Vec3 v) { return {v.x, 0, v.z}; }

// In lengths of `ray`, from `from` to a sphere at the origin.
float to_sphere(Vec3 from, Vec3 ray, float radius) {
  const float squared = dot(ray, ray), along = -dot(from, ray) / squared;
  const float inside = along * along - (dot(from, from) - radius * radius) / squared;
  return inside > 0 && along > 0 ? along - std::sqrt(inside) : INFINITY;
}

struct Hit {
  float z;
  Rgba color;
};

Hit cast(Vec3 eye, Vec3 ray, int frame) {
  const auto out = [](float from, float along, float low, float high) {
    return along == 0 ? INFINITY : ((along > 0 ? high : low) - from) / along;
  };
  const float wall = std::min({out(eye.x, ray.x, walls.low.x, walls.high.x),
                               out(eye.y, ray.y, walls.low.y, walls.high.y),
                               out(eye.z, ray.z, walls.low.z, walls.high.z)});
  const float pillar = to_sphere(level(eye - pillar_axis), level(ray), pillar_radius_m);
  const float ball = to_sphere(eye - ball_at(frame), ray, ball_radius_m);
  const float z = std::min({wall, pillar, ball});
  if (z == ball) return {z, {255, 255, 255, 255}};
  const Vec3 point = eye + ray * z;
  const auto green = static_cast<uint8_t>(100 + 60 * std::sin(5 * (point.x + point.y)));
  return {z, z == pillar ? Rgba{220, green, 20, 255} : Rgba{20, green, 220, 255}};
}

template <class T, class Pixel>
Result picture(Kind kind, const Camera& camera, const Pose& rig_to_world, int frame,
               const Pixel& pixel_of) {
  const auto plane = std::make_shared<OwnedPlane>(kind, camera.size);
  const View<T> pixels = plane->as<T>();
  const Pose pose = rig_to_world * camera.to_rig;
  parallel_for(pixels.height, [&](int y, int /*worker*/) {
    for (int x = 0; x < pixels.width; ++x) {
      const Vec3 ray = camera.unproject({static_cast<float>(x), static_cast<float>(y)}, 1);
      if (!std::isnan(ray.x))
        pixels.at(x, y) = pixel_of(cast(pose.translation, pose.rotate(ray), frame), x, y);
    }
  });
  return {plane->view(), plane};
}

}  // namespace

Camera camera_of(Size size) {
  const float focal = 0.85F * size.width;
  return {size, focal, focal, (size.width - 1) / 2.0F, (size.height - 1) / 2.0F};
}

Pose pose_at(int frame) {
  const float seconds = frame / 30.0F, turn = 0.25F * std::sin(1.2F * seconds);
  const float cosine = std::cos(turn), sine = std::sin(turn);
  return {{cosine, 0, -sine},
          {0, 1, 0},
          {sine, 0, cosine},
          {0.5F * std::sin(0.8F * seconds), 0.1F * std::sin(2 * seconds), 0}};
}

Vec3 ball_at(int frame) { return {0.7F * std::cos(frame / 25.0F), 0.2F, 1.3F}; }

float distance_from(Vec3 point) {
  const Vec3 above = point - walls.low, below = walls.high - point;
  return std::min(std::abs(std::min({above.x, above.y, above.z, below.x, below.y, below.z})),
                  std::abs(length(level(point - pillar_axis)) - pillar_radius_m));
}

bool is_on_pillar(Vec3 point) {
  return length(level(point - pillar_axis)) < 1.2F * pillar_radius_m;
}

Shot shot_at(int frame, const Camera& depth, const Camera& color, const Pose& rig_to_world) {
  const auto reading = [&](const Hit& hit, int x, int y) {
    const unsigned chance = hash_of(hash_of(key_of({x, y, frame})));
    const float noise = static_cast<float>(chance & 1023) / 511.5F - 1;
    return (chance >> 10) % 50 == 0 ? 0 : hit.z + 0.003F * noise * hit.z * hit.z;
  };
  return {.depth = picture<float>(Kind::depth, depth, rig_to_world, frame, reading),
          .color = picture<Rgba>(Kind::color, color, rig_to_world, frame,
                                 [](const Hit& hit, int /*x*/, int /*y*/) { return hit.color; }),
          .depth_camera = depth,
          .color_camera = color,
          .rig_to_world = rig_to_world};
}

}  // namespace depthscope::fusion::sample_room
