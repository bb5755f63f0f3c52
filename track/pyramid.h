#pragma once

#include <vector>

#include "core/frame.h"
#include "track/twist.h"

namespace depthscope::track {

// One size of an image.
struct Layer {
  Camera camera;
  std::vector<float> pixels;

  [[nodiscard]] const float* at(int x, int y) const {
    return pixels.data() + static_cast<ptrdiff_t>(y) * camera.size.width + x;
  }
  // Whether the four pixels around `place` are there, and `margin` more on each side.
  [[nodiscard]] bool surrounds(Vec2 place, float margin = 0) const {
    return place.x >= margin && place.y >= margin && place.x < camera.size.width - 1 - margin &&
           place.y < camera.size.height - 1 - margin;
  }
  [[nodiscard]] Vec2 project(Vec3 point) const {
    if (is_distorted) return camera.project(point);
    const float inverse = 1 / point.z;
    return {point.x * inverse * camera.fx + camera.cx, point.y * inverse * camera.fy + camera.cy};
  }

  bool is_distorted = false;
};

// The four pixels around a place that its layer surrounds.
struct Corners {
  float a, b, c, d, across, down;

  Corners(const Layer& layer, Vec2 place) {
    const int x = static_cast<int>(place.x), y = static_cast<int>(place.y);
    const float *upper = layer.at(x, y), *lower = layer.at(x, y + 1);
    a = upper[0], b = upper[1], c = lower[0], d = lower[1];
    across = place.x - x, down = place.y - y;
  }
  [[nodiscard]] float blend() const {
    const float upper = a + (b - a) * across, lower = c + (d - c) * across;
    return upper + (lower - upper) * down;
  }
  [[nodiscard]] float least() const { return lesser(lesser(a, b), lesser(c, d)); }
  [[nodiscard]] float most() const { return greater(greater(a, b), greater(c, d)); }
};

inline constexpr int most_levels = 4;

// A frame at halving sizes, the first at most 400 pixels a side.
struct Pyramid {
  int levels = 0;  // none for an image too small to track
  bool has_brightness = false;
  // Nearness is 1 / depth, in which planes are flat and stereo noise is even. 0 is no reading.
  std::array<Layer, most_levels> nearness, brightness;
  Pose depth_to_color;
  float color_delay_s = 0;  // of its stamp after the depth's

  // The frame is in host memory. Its infrared is not used, as a projector's dots move with the
  // camera. Once it has seen frames of a size, it allocates nothing.
  void build(const Frame& frame);
  // From the depth camera to the colour camera, as each stood at its own stamp.
  [[nodiscard]] Pose to_color(const Twist& velocity) const {
    return depth_to_color * pose_of(velocity * color_delay_s);
  }

 private:
  std::vector<float> rows_;
  std::vector<uint16_t> sums_;
};

}  // namespace depthscope::track
