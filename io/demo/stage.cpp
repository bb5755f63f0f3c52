#include "io/demo/stage.h"

namespace depthscope::demo {

Lens::Lens(Size size) : eye{0, 0.9F, 0} {
  const float focal = greater(460.0F * size.height / 480, 460.0F * size.width / 960);
  camera = {size, focal, focal, (size.width - 1) / 2.0F, (size.height - 1) / 2.0F};
  pixel_ = 1 / focal;
  const float pitch = 12 * pi / 180, yaw = 7 * pi / 180;
  const Vec3 level{-std::sin(yaw), 0, std::cos(yaw)}, up{0, 1, 0};
  right = {std::cos(yaw), 0, std::sin(yaw)};
  forward = level * std::cos(pitch) - up * std::sin(pitch);
  down = level * -std::sin(pitch) - up * std::cos(pitch);
}

Rectangle Lens::bounds(std::span<const Vec3> points, float margin_m) const {
  Vec2 low{INFINITY, INFINITY}, high{-INFINITY, -INFINITY};
  for (const Vec3 point : points) {
    const Vec3 seen = to_camera(point - eye);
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
