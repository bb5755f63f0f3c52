#pragma once

#include <vector>

#include "core/plane.h"

namespace depthscope::onnx {

// Where a row or a column of the result looks: between two of the source's.
struct Tap {
  int first = 0, second = 0;
  float share = 0;  // of the second

  [[nodiscard]] int nearest() const { return share < 0.5F ? first : second; }
};

// Bilinear, with pixel centres at halves, for `count` pixels that cover the source from `start` to
// `end`. Nothing beyond that stretch is read.
std::vector<Tap> make_taps(double start, double end, int count);

template <class T>
T between(T first, T second, float share) {
  return first + (second - first) * share;
}

// Depth at a place among four pixels. Beside a hole it is the nearest, since a blend with 0 would
// be a surface that is not there. `at(x, y)` gives metres.
template <class At>
float depth_between(const At& at, const Tap& x, const Tap& y) {
  const float a = at(x.first, y.first), b = at(x.second, y.first);
  const float c = at(x.first, y.second), d = at(x.second, y.second);
  if (!(a > 0 && b > 0 && c > 0 && d > 0)) return at(x.nearest(), y.nearest());
  return between(between(a, b, x.share), between(c, d, x.share), y.share);
}

// The part of a model's input that the picture covers.
struct Window {
  int left = 0, top = 0;
  Size size;
};

// All of `frame`, or with `keeps_shape` the largest of the picture's shape, in its middle.
Window window_in(Size frame, Size picture, bool keeps_shape);

// Four floats that are worked on at once, on any processor.
using Floats = float __attribute__((vector_size(16)));
using Wholes = int32_t __attribute__((vector_size(16)));

}  // namespace depthscope::onnx
