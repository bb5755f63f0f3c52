#pragma once

#include <cmath>
#include <random>

#include "core/frame.h"
#include "core/length.h"
#include "track/twist.h"

namespace depthscope::testing {

// A camera among walls and balls, one of which moves by itself.
struct Walk {
  static constexpr float noise_at_1_m = 0.002F;

  Camera camera{{200, 150}, 170, 170, 99.5F, 74.5F};
  std::optional<Camera> color_camera = camera;
  float pace = 1;
  float readout_s = 0;
  bool is_blank_wall = false;
  uint32_t seed = 1;

  // Rig to world. It starts at the identity.
  [[nodiscard]] Pose pose(float frame) const {
    const float t = pace * frame / 30;
    return track::pose_of({{0.3F * t, 0.04F * std::sin(5 * t), 0.1F * t},
                           {0.08F * std::sin(4 * t), -0.2F * std::sin(3 * t), 0.05F * t}});
  }

  struct Hit {
    float depth, brightness;
  };
  [[nodiscard]] Hit cast(const Camera& from, int frame, int x, int y) const {
    const float late = readout_s * 30 * ((y + 0.5F) / from.size.height - 0.5F);
    const Pose place = pose(frame + late) * from.to_rig;
    const Vec3 eye = place.translation, ray = place.rotate(from.unproject({1.0F * x, 1.0F * y}, 1));
    float depth = (2.5F - eye.z) / ray.z;
    if (is_blank_wall) return {depth, 128};
    if (ray.y > 0) depth = std::min(depth, (0.7F - eye.y) / ray.y);
    if (ray.x < 0) depth = std::min(depth, (-1 - eye.x) / ray.x);
    const Vec3 visitor{0.5F - 0.02F * frame, -0.1F, 1.1F};
    Vec3 origin;
    for (const Vec3 centre : {Vec3{-0.5F, 0.3F, 1.7F}, Vec3{0.6F, 0.4F, 1.9F}, visitor}) {
      const Vec3 to = centre - eye;
      const float along = dot(to, ray) / dot(ray, ray);
      const float inside = along * along - (dot(to, to) - 0.04F) / dot(ray, ray);
      if (inside <= 0 || along - std::sqrt(inside) >= depth) continue;
      depth = along - std::sqrt(inside);
      origin = centre;
    }
    const Vec3 p = eye + ray * depth - origin;
    return {depth, 128 + 50 * std::sin(9 * p.x + 4 * p.z) * std::sin(7 * p.y - 5 * p.z) +
                       40 * std::sin(23 * p.x - 17 * p.y + 13 * p.z)};
  }

  [[nodiscard]] Frame frame(int index) const {
    std::mt19937 random(seed * 1000 + index);
    std::normal_distribution<float> noise;
    Frame made{index};
    made.set("depth",
             image<float>(camera, {Sample::f32},
                          [&](int x, int y) {
                            const float depth = cast(camera, index, x, y).depth;
                            return depth + noise_at_1_m * depth * depth * noise(random);
                          }),
             index * int64_t{33'333'333});
    if (!color_camera) return made;
    made.set("color", image<uint8_t>(*color_camera, {}, [&](int x, int y) {
               return cast(*color_camera, index, x, y).brightness + 1.5F * noise(random);
             }));
    return made;
  }
  [[nodiscard]] std::vector<Frame> frames(int count) const {
    std::vector<Frame> made;
    made.reserve(count);
    for (int index = 0; index < count; ++index) made.push_back(frame(index));
    return made;
  }

  template <class T>
  static RawImage image(const Camera& lens, RawFormat format, const auto& value_at) {
    const auto pixels = std::make_shared<std::vector<T>>();
    for (int y = 0; y < lens.size.height; ++y)
      for (int x = 0; x < lens.size.width; ++x) pixels->push_back(static_cast<T>(value_at(x, y)));
    const auto* bytes = reinterpret_cast<const std::byte*>(pixels->data());
    return {{bytes, lens.size, lens.size.width * sizeof(T), format}, lens, pixels};
  }
};

}  // namespace depthscope::testing
