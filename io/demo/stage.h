#pragma once

#include <array>
#include <cmath>
#include <numbers>
#include <span>

#include "core/length.h"
#include "io/demo/truth.h"

// What the parts of the demo share. The room has x right, y up and z away, with the floor at y = 0.
namespace depthscope::demo {

inline constexpr float pi = std::numbers::pi_v<float>;

inline Vec3 tinted(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
inline Vec3 mix(Vec3 a, Vec3 b, float t) { return a + (b - a) * t; }
inline float saturate(float value) { return clamped(value, 0.0F, 1.0F); }
inline float smooth_step(float low, float high, float value) {
  const float t = saturate((value - low) / (high - low));
  return t * t * (3 - 2 * t);
}

// `time` runs from 0 to 1 over the loop; everything repeats a whole number of times in it.
inline float wave(float time, int repeats, float phase = 0) {
  return std::sin(2 * pi * (repeats * time + phase));
}

inline uint32_t hash(uint32_t value) {
  for (int round = 0; round < 3; ++round) value = (value ^ value >> 15) * 0x9E3779B1U + 1;
  return value ^ value >> 16;
}

// Light is linear, and stored with a gamma of 2.
using Rgb = std::array<uint8_t, 3>;
constexpr Vec3 from_hex(uint32_t hex) {
  const auto linear = [](uint32_t level) { return (level & 255) * (level & 255) / 65025.0F; };
  return {linear(hex >> 16), linear(hex >> 8), linear(hex)};
}
inline Rgb to_rgb(Vec3 light) {
  const auto level = [](float v) { return static_cast<uint8_t>(std::sqrt(saturate(v)) * 255); };
  return {level(light.x), level(light.y), level(light.z)};
}

inline constexpr Vec3 toward_sun{0.52F, 0.72F, -0.46F};

// `sunlit` and `open` are the parts of the sun and of the sky that reach the surface.
inline Vec3 daylight(Vec3 normal, float sunlit, float open) {
  const Vec3 sky = mix({0.40F, 0.34F, 0.30F}, {0.50F, 0.53F, 0.60F}, 0.5F + 0.5F * normal.y);
  return sky * open + Vec3{0.78F, 0.70F, 0.58F} * (sunlit * greater(dot(normal, toward_sun), 0.0F));
}

// Columns `left` up to `right`, rows `top` up to `bottom`.
struct Rectangle {
  int left = 0, top = 0, right = 0, bottom = 0;
};

// Where a camera is held. It turns left by `yaw`, and then down by `pitch`.
struct Stance {
  Vec3 eye{0, 0.9F, 0};
  float yaw = 7 * pi / 180, pitch = 12 * pi / 180, roll = 0;
};

// The camera, and where it stands.
struct Lens {
  explicit Lens(Size size, const Stance& stance = {});
  Lens(Size size, float focal, const Stance& stance);

  Camera camera;
  Vec3 eye, right, down, forward;

  // Scaled so that distance along it is depth.
  [[nodiscard]] Vec3 ray(int x, int y) const {
    return forward + right * ((x - camera.cx) * pixel_) + down * ((y - camera.cy) * pixel_);
  }
  [[nodiscard]] Vec3 to_camera(Vec3 v) const {
    return {dot(v, right), dot(v, down), dot(v, forward)};
  }
  // How much of a surface at this depth a pixel covers.
  [[nodiscard]] float blur_at(float depth) const { return 1.2F * depth / camera.fx; }
  // From this camera's frame to the other's.
  [[nodiscard]] Pose pose_in(const Lens& other) const;
  // The pixels that can see within `margin_m` of the points' hull.
  [[nodiscard]] Rectangle bounds(std::span<const Vec3> points, float margin_m) const;

 private:
  float pixel_;
};

// What a perfect camera sees.
struct Picture {
  Size size;
  std::vector<float> depth;
  std::vector<Rgb> color;
  std::vector<Label> labels;
  std::vector<uint8_t> dropout;  // how hard the surface is for the sensor to read
  std::vector<Vec3> normals;     // in the room's frame; empty unless asked for

  void resize(Size new_size, bool with_normals);
};

// Stereo matching fails on surfaces seen edge on.
inline uint8_t dropout_at(Vec3 normal, Vec3 unit_ray) {
  return static_cast<uint8_t>(255 * saturate(1 + dot(normal, unit_ray) / 0.22F));
}

// Blurs colour where `surfaces` changes, in place of supersampling.
void soften_edges(Picture& picture, std::span<const uint8_t> surfaces, Rectangle area);

void draw_figure(const Lens& lens, int frame, Picture& picture);

}  // namespace depthscope::demo
