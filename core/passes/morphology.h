#pragma once

#include "core/plane.h"

namespace depthscope {

struct Morphology {
  enum class Op { erode, dilate, open, close };
  enum class Shape { square, disk };
  static constexpr int max_radius = 64;

  Op op = Op::open;
  Shape shape = Shape::square;
  int radius = 1;
  // How far up and down the shape reaches, at each distance across.
  uint8_t heights[round_up(max_radius + 1, 4)] = {};

  [[nodiscard]] bool dilates_first() const { return op == Op::dilate || op == Op::close; }
  [[nodiscard]] bool has_two_rounds() const { return op == Op::open || op == Op::close; }
};

}  // namespace depthscope
