#include "render/line_painter.h"

#include <cmath>

namespace depthscope::render {
namespace {

struct End {
  float x, y, nearness, unused = 0;
};

// As in line.glsl.
struct LineConstants {
  End from, to;
  Vec2 viewport;
  Vec2 keys_corner, keys_scale;
  float half_width;
  float lift;
  Rgba color;
};

// Cuts a line in the eye's frame down to what is in view. False when nothing is.
bool clip(Vec3& from, Vec3& to, const Camera& eye, float margin) {
  const auto keep_side = [&](Vec3 normal, float offset) {
    const float at_from = dot(normal, from) - offset, at_to = dot(normal, to) - offset;
    if (!(at_from >= 0 || at_to >= 0)) return false;
    if (at_from < 0 || at_to < 0)
      (at_from < 0 ? from : to) = from + (to - from) * (at_from / (at_from - at_to));
    return true;
  };
  return keep_side({0, 0, 1}, 1e-4F * std::max(std::abs(from.z), std::abs(to.z))) &&
         keep_side({eye.fx, 0, eye.cx + margin}, 0) && keep_side({0, eye.fy, eye.cy + margin}, 0) &&
         keep_side({-eye.fx, 0, eye.size.width + margin - eye.cx}, 0) &&
         keep_side({0, -eye.fy, eye.size.height + margin - eye.cy}, 0);
}

End end_of(Vec3 point, const Camera& eye) {
  const Vec2 pixel = eye.project(point);
  return {pixel.x + 0.5F, pixel.y + 0.5F, 1 / point.z};
}

}  // namespace

LinePainter::LinePainter(const Pipelines& pipelines)
    : pipelines_(pipelines),
      pipeline_(pipelines.graphics(
          {.vertex_shader = "line.vert", .fragment_shader = "line.frag", .blends = true})) {}

void LinePainter::draw(VkCommandBuffer commands, const CloudDrawing& cloud, const Image& keys,
                       Vec2 corner, Vec2 scale) const {
  if (cloud.lines.empty()) return;
  // Enough that a line along a noisy surface shows all the way.
  constexpr float lift_pixels = 20;
  const Camera& eye = cloud.eye;
  const Pose to_eye = eye.to_rig.inverse();
  const Vec2 viewport{static_cast<float>(eye.size.width), static_cast<float>(eye.size.height)};
  const float lift = std::min(lift_pixels / eye.fx, 0.03F);
  pipelines_.bind_images(commands, pipeline_, {{&keys}});
  set_viewport(commands, cloud.area);
  for (const Line& line : cloud.lines) {
    Vec3 from = to_eye.apply(line.from), to = to_eye.apply(line.to);
    const float width = cloud.line_width * line.weight;
    if (!clip(from, to, eye, width + 1)) continue;
    const End start = end_of(from, eye), end = end_of(to, eye);
    if (!(std::hypot(end.x - start.x, end.y - start.y) > 0.01F)) continue;
    pipelines_.push(commands, LineConstants{start, end, viewport, corner, scale, width / 2,
                                            line.shows_through ? 1 : lift, line.color});
    vkCmdDraw(commands, 6, 1, 0, 0);
  }
}

}  // namespace depthscope::render
