#include "render/scene.h"

#include <algorithm>
#include <cmath>

#include "render/color_map.h"

namespace depthscope::render {

Rect PlaneDrawing::picture() const {
  const Size source = plane.camera.size, room = area.size;
  const double scale = std::min(static_cast<double>(room.width) / source.width,
                                static_cast<double>(room.height) / source.height);
  const auto scaled = [&](int side) { return std::max<int>(1, std::lround(side * scale)); };
  const Size size{scaled(source.width), scaled(source.height)};
  return {area.x + (room.width - size.width) / 2, area.y + (room.height - size.height) / 2, size};
}

float contour_step(Range range) { return round_step((range.high - range.low) / 10); }

}  // namespace depthscope::render
