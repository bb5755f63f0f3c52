#pragma once

#include <algorithm>

#include "core/plane.h"

namespace depthscope {

struct Pixel {
  int x = 0, y = 0;
  bool operator==(const Pixel&) const = default;
};

// Whole pixels, from a top left corner.
struct Rect {
  int x = 0, y = 0;
  Size size;

  [[nodiscard]] int right() const { return x + size.width; }
  [[nodiscard]] int bottom() const { return y + size.height; }
  [[nodiscard]] bool is_empty() const { return size.width <= 0 || size.height <= 0; }
  bool operator==(const Rect&) const = default;
};

inline Rect overlap(const Rect& a, const Rect& b) {
  const int x = std::max(a.x, b.x), y = std::max(a.y, b.y);
  return {x,
          y,
          {std::max(0, std::min(a.right(), b.right()) - x),
           std::max(0, std::min(a.bottom(), b.bottom()) - y)}};
}

}  // namespace depthscope
