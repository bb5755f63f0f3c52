#include "core/network/resampling.h"

#include <algorithm>
#include <cmath>

namespace depthscope::onnx {

std::vector<Tap> make_taps(double start, double end, int count) {
  const double lowest = std::floor(start), highest = std::ceil(end) - 1;
  std::vector<Tap> taps(count);
  for (int i = 0; i < count; ++i) {
    const double at = std::clamp(start + (i + 0.5) * (end - start) / count - 0.5, lowest, highest);
    const int first = static_cast<int>(at);
    taps[i] = {first, at > first ? first + 1 : first, static_cast<float>(at - first)};
  }
  return taps;
}

Window window_in(Size frame, Size picture, bool keeps_shape) {
  if (!keeps_shape) return {0, 0, frame};
  const double zoom =
      std::min(1.0 * frame.width / picture.width, 1.0 * frame.height / picture.height);
  const auto zoomed = [&](int side) {
    return std::max(1, static_cast<int>(std::lround(side * zoom)));
  };
  const Size size{zoomed(picture.width), zoomed(picture.height)};
  return {(frame.width - size.width) / 2, (frame.height - size.height) / 2, size};
}

}  // namespace depthscope::onnx
