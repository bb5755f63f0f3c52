#include "render/scene.h"

#include <algorithm>
#include <cmath>

namespace depthscope::render {
namespace {

constexpr float largest_scale = 256;

double fitting_scale(const PlaneDrawing& drawing) {
  const Size source = drawing.plane.camera.size, room = drawing.area.size;
  return std::min(static_cast<double>(room.width) / source.width,
                  static_cast<double>(room.height) / source.height);
}

// Along one axis. A picture that fits is centred, and one that does not leaves no gap.
int picture_start(int room, int side, double centre) {
  if (side <= room) return (room - side) / 2;
  return std::clamp<int>(std::lround(room / 2.0 - centre * side), room - side, 0);
}

// The zoom that puts the picture's corner at `corner`, or as near as leaves no gap.
Zoom with_corner(const PlaneDrawing& drawing, Vec2 corner) {
  const Size size = drawing.picture().size;
  const auto centre = [](float start, float room, float side) {
    const float margin = std::min(0.5F, room / (2 * side));
    return std::clamp((room / 2 - start) / side, margin, 1 - margin);
  };
  const Rect& area = drawing.area;
  return {drawing.zoom.factor,
          {centre(corner.x - area.x, area.size.width, size.width),
           centre(corner.y - area.y, area.size.height, size.height)}};
}

}  // namespace

Rect PlaneDrawing::picture() const {
  const double enlarged = fitting_scale(*this) * zoom.factor;
  const auto scaled = [&](int side) { return std::max<int>(1, std::lround(side * enlarged)); };
  const Size size{scaled(plane.camera.size.width), scaled(plane.camera.size.height)};
  return {area.x + picture_start(area.size.width, size.width, zoom.centre.x),
          area.y + picture_start(area.size.height, size.height, zoom.centre.y), size};
}

float PlaneDrawing::scale() const {
  return static_cast<float>(picture().size.width) / plane.camera.size.width;
}

Vec2 PlaneDrawing::to_plane(Vec2 on_canvas) const {
  const Rect whole = picture();
  return {(on_canvas.x - whole.x) * plane.camera.size.width / whole.size.width - 0.5F,
          (on_canvas.y - whole.y) * plane.camera.size.height / whole.size.height - 0.5F};
}

Vec2 PlaneDrawing::to_canvas(Vec2 in_plane) const {
  const Rect whole = picture();
  return {whole.x + (in_plane.x + 0.5F) * whole.size.width / plane.camera.size.width,
          whole.y + (in_plane.y + 0.5F) * whole.size.height / plane.camera.size.height};
}

std::optional<Pixel> PlaneDrawing::pixel_at(Vec2 on_canvas) const {
  const Vec2 at = to_plane(on_canvas);
  const float x = std::floor(at.x + 0.5F), y = std::floor(at.y + 0.5F);
  const Size size = plane.camera.size;
  if (!(x >= 0 && y >= 0 && x < size.width && y < size.height)) return std::nullopt;
  return Pixel{static_cast<int>(x), static_cast<int>(y)};
}

Zoom PlaneDrawing::zoomed(Vec2 cursor, float notches) const {
  const float limit = std::max<float>(1, largest_scale / fitting_scale(*this));
  PlaneDrawing next = *this;
  next.zoom.factor = std::clamp(zoom.factor * std::pow(1.25F, notches), 1.0F, limit);
  const Rect was = picture();
  const Size size = next.picture().size;
  return with_corner(next, {cursor.x - (cursor.x - was.x) * size.width / was.size.width,
                            cursor.y - (cursor.y - was.y) * size.height / was.size.height});
}

Zoom PlaneDrawing::panned(Vec2 drag) const {
  const Rect was = picture();
  return with_corner(*this, {was.x + drag.x, was.y + drag.y});
}

bool CloudDrawing::is_blended() const {
  return surface == Surface::blend && paint == Paint::color &&
         std::ranges::any_of(layers, [](const CloudLayer& one) { return one.depth && one.color; });
}

std::optional<Vec2> CloudDrawing::to_canvas(Vec3 point) const {
  const Vec3 seen = eye.to_rig.inverse().apply(point);
  if (!(seen.z > 0)) return std::nullopt;
  const Vec2 pixel = eye.project(seen);
  return Vec2{area.x + pixel.x + 0.5F, area.y + pixel.y + 0.5F};
}

std::array<Rect, 2> split_area(const Rect& area, float split) {
  const auto [width, height] = area.size;
  const int left = std::lround(std::clamp(split, 0.0F, 1.0F) * width);
  return {{{area.x, area.y, {left, height}}, {area.x + left, area.y, {width - left, height}}}};
}

float contour_step(Range range) {
  return round_step(std::max((range.high - range.low) / 10, 1e-9F));
}

}  // namespace depthscope::render
