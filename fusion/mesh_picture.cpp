#include "fusion/mesh_picture.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>

#include "core/parallel.h"

namespace depthscope::fusion {
namespace {

struct OnScreen {
  float x, y;
  float nearness;  // 1/z, and 0 behind the eye
};

// Calls body(i) for each i below `count`, on all threads.
template <class Body>
void for_each_of(size_t count, const Body& body) {
  constexpr size_t batch = 4096;
  parallel_for(static_cast<int>(divide_up(count, batch)), [&](int part, int /*worker*/) {
    for (size_t i = part * batch; i < std::min(count, (part + 1) * batch); ++i) body(i);
  });
}

// How much of each corner a pixel takes, were there no perspective.
std::array<float, 3> shares_at(float x, float y, OnScreen a, OnScreen b, OnScreen c) {
  const float per_area = 1 / ((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x));
  const float of_b = ((x - a.x) * (c.y - a.y) - (y - a.y) * (c.x - a.x)) * per_area;
  const float of_c = ((b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x)) * per_area;
  return {1 - of_b - of_c, of_b, of_c};
}

// A pixel's key is the bits of its nearness, then its triangle, so the greatest is in front.
void draw_triangle(uint32_t triangle, OnScreen a, OnScreen b, OnScreen c, View<uint64_t> keys) {
  if (!(a.nearness > 0 && b.nearness > 0 && c.nearness > 0)) return;
  const auto first = [](float low, int side) {
    return side - static_cast<int>(side - clamped<float>(low, 0, side));
  };
  const auto end = [](float high, int side) {
    return static_cast<int>(clamped<float>(high + 1, 0, side));
  };
  const int left = first(std::min({a.x, b.x, c.x}), keys.width);
  const int right = end(std::max({a.x, b.x, c.x}), keys.width);
  const int bottom = end(std::max({a.y, b.y, c.y}), keys.height);
  for (int y = first(std::min({a.y, b.y, c.y}), keys.height); y < bottom; ++y) {
    for (int x = left; x < right; ++x) {
      const auto [of_a, of_b, of_c] = shares_at(x, y, a, b, c);
      // Neighbours overlap a little, so that rounding leaves no cracks.
      constexpr float least = -2e-3F;
      const float nearness = of_a * a.nearness + of_b * b.nearness + of_c * c.nearness;
      if (!(of_a > least && of_b > least && of_c > least && nearness > 0)) continue;
      const uint64_t key = uint64_t{std::bit_cast<uint32_t>(nearness)} << 32 | triangle;
      const std::atomic_ref pixel(keys.at(x, y));
      for (uint64_t held = pixel; key > held && !pixel.compare_exchange_weak(held, key);) {
      }
    }
  }
}

Rgba color_at(int x, int y, const Mesh& mesh, const Mesh::Triangle& triangle,
              const std::vector<OnScreen>& corners) {
  const auto [a, b, c] = triangle;
  const std::array<float, 3> shares = shares_at(x, y, corners[a], corners[b], corners[c]);
  const auto level = [&](uint8_t Rgba::* channel) {
    float sum = 0.5F;
    for (int i = 0; i < 3; ++i) sum += shares[i] * (mesh.colors[triangle[i]].*channel);
    return static_cast<uint8_t>(clamped(sum, 0.0F, 255.0F));
  };
  return {level(&Rgba::r), level(&Rgba::g), level(&Rgba::b), 255};
}

}  // namespace

MeshPicture picture_of(const Mesh& mesh, const Camera& eye) {
  const Pose from_world = eye.to_rig.inverse();
  std::vector<OnScreen> corners(mesh.positions.size());
  for_each_of(corners.size(), [&](size_t vertex) {
    const Vec3 point = from_world.apply(mesh.positions[vertex]);
    const float nearness = point.z > 1e-4F ? 1 / point.z : 0;
    corners[vertex] = {point.x * nearness * eye.fx + eye.cx, point.y * nearness * eye.fy + eye.cy,
                       nearness};
  });

  std::vector<uint64_t> all_keys(eye.size.area());
  const View<uint64_t> keys{all_keys.data(), eye.size.width, eye.size.height, eye.size.width};
  for_each_of(mesh.triangles.size(), [&](size_t triangle) {
    const auto [a, b, c] = mesh.triangles[triangle];
    draw_triangle(triangle, corners[a], corners[b], corners[c], keys);
  });

  MeshPicture picture{eye, {Kind::depth, eye.size}};
  if (!mesh.colors.empty()) picture.color = {Kind::color, eye.size};
  const View<float> depth = picture.depth.as<float>();
  const View<Rgba> color = picture.color.as<Rgba>();
  parallel_for(keys.height, [&](int y, int /*worker*/) {
    for (int x = 0; x < keys.width; ++x) {
      const uint64_t key = keys.at(x, y);
      if (key == 0) continue;
      depth.at(x, y) = 1 / std::bit_cast<float>(static_cast<uint32_t>(key >> 32));
      if (!mesh.colors.empty())
        color.at(x, y) = color_at(x, y, mesh, mesh.triangles[static_cast<uint32_t>(key)], corners);
    }
  });
  return picture;
}

}  // namespace depthscope::fusion
