#pragma once

#include <algorithm>

#include "render/studio.h"
#include "vulkan_test.h"

namespace depthscope::testing {

template <class Value>
OwnedPlane make_plane(Kind kind, Size size, const Value& value_at) {
  OwnedPlane plane(kind, size);
  const auto pixels = plane.as<decltype(value_at(0, 0))>();
  for (int y = 0; y < pixels.height; ++y)
    for (int x = 0; x < pixels.width; ++x) pixels.at(x, y) = value_at(x, y);
  return plane;
}

// In the channel where they differ most.
inline int levels_apart(Rgba a, Rgba b) {
  return std::max({std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b)});
}

class PictureTest : public VulkanTest {
 protected:
  static constexpr Size canvas{200, 150};

  explicit PictureTest(render::Splatting splatting = render::Splatting::fastest)
      : studio(device, queue, canvas, splatting) {}

  [[nodiscard]] Rgba at(int x, int y) const { return picture.as<Rgba>().at(x, y); }
  void paint(const render::PlaneDrawing& plane) { picture = studio.paint({.planes = {plane}}); }
  void paint(const render::CloudDrawing& cloud) { picture = studio.paint({.clouds = {cloud}}); }

  render::Studio studio;
  OwnedPlane picture;
};

}  // namespace depthscope::testing

namespace depthscope {

// NOLINTNEXTLINE(readability-identifier-naming): GoogleTest's name
inline void PrintTo(Rgba color, std::ostream* out) {
  *out << '(' << +color.r << ", " << +color.g << ", " << +color.b << ')';
}

}  // namespace depthscope
