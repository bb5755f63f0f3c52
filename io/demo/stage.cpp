#include "io/demo/stage.h"

namespace depthscope::demo {
namespace {

// Worked out in double, because C libraries round the last bit of sinf differently.
struct Turn {
  explicit Turn(double angle)
      : sin(static_cast<float>(std::sin(angle))), cos(static_cast<float>(std::cos(angle))) {}
  float sin, cos;
};

}  // namespace

Lens::Lens(Size size, const Stance& stance)
    : Lens(size, greater(460.0F * size.height / 480, 460.0F * size.width / 960), stance) {}

Lens::Lens(Size size, float focal, const Stance& stance)
    : camera{size, focal, focal, (size.width - 1) / 2.0F, (size.height - 1) / 2.0F},
      eye(stance.eye),
      pixel_(1 / focal) {
  const Turn yaw(stance.yaw), pitch(stance.pitch), roll(stance.roll);
  const Vec3 level{-yaw.sin, 0, yaw.cos}, across{yaw.cos, 0, yaw.sin}, up{0, 1, 0};
  const Vec3 below = level * -pitch.sin - up * pitch.cos;
  forward = level * pitch.cos - up * pitch.sin;
  right = across * roll.cos + below * roll.sin;
  down = below * roll.cos - across * roll.sin;
}

Pose Lens::pose_in(const Lens& other) const {
  return {to_camera(other.right), to_camera(other.down), to_camera(other.forward),
          other.to_camera(eye - other.eye)};
}

Rectangle Lens::bounds(std::span<const Vec3> points, float margin_m) const {
  Vec2 low{INFINITY, INFINITY}, high{-INFINITY, -INFINITY};
  for (const Vec3 point : points) {
    const Vec3 seen = to_camera(point - eye);
    if (seen.z < margin_m + 0.01F) return {0, 0, camera.size.width, camera.size.height};
    const Vec2 at = camera.project(seen);
    // Off the axis, a ball's outline stretches outward.
    const float reach = camera.fx * margin_m * length(seen) / (seen.z * (seen.z - margin_m)) + 2;
    low = {lesser(low.x, at.x - reach), lesser(low.y, at.y - reach)};
    high = {greater(high.x, at.x + reach), greater(high.y, at.y + reach)};
  }
  const auto within = [](float value, int side) {
    return clamped(static_cast<int>(value), 0, side);
  };
  const auto [width, height] = camera.size;
  return {within(low.x, width), within(low.y, height), within(high.x, width),
          within(high.y, height)};
}

void Picture::resize(Size new_size, bool with_normals) {
  size = new_size;
  depth.resize(size.area());
  color.resize(size.area());
  labels.resize(size.area());
  dropout.resize(size.area());
  normals.resize(with_normals ? size.area() : 0);
}

void soften_edges(Picture& picture, std::span<const uint8_t> surfaces, Rectangle area) {
  const size_t width = picture.size.width;
  std::vector<std::pair<size_t, Rgb>> softened;
  for (int y = greater(area.top, 1); y < lesser(area.bottom, picture.size.height - 1); ++y) {
    const size_t end = y * width + lesser(area.right, picture.size.width - 1);
    for (size_t i = y * width + greater(area.left, 1); i < end; ++i) {
      if (surfaces[i - 1] == surfaces[i + 1] && surfaces[i - width] == surfaces[i + width])
        continue;
      const std::vector<Rgb>& color = picture.color;
      Rgb mean;
      for (size_t c = 0; c < 3; ++c)
        mean[c] = (4 * color[i][c] + color[i - 1][c] + color[i + 1][c] + color[i - width][c] +
                   color[i + width][c]) /
                  8;
      softened.emplace_back(i, mean);
    }
  }
  for (const auto& [i, color] : softened) picture.color[i] = color;
}

}  // namespace depthscope::demo
