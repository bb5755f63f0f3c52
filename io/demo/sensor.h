#pragma once

#include "io/demo/stage.h"
#include "io/image/image.h"

namespace depthscope::demo {

// Turns perfect pictures into what a stereo camera would report. Each frame reads its faults from
// another place in tables of noise.
class Sensor {
 public:
  // Sensors with different serial numbers have unrelated noise.
  Sensor(const Camera& camera, uint32_t serial);

  // In millimetres. Marks flying pixels in `flying`, if given.
  [[nodiscard]] Image measure_depth(const Picture& picture, int frame, uint8_t* flying) const;
  [[nodiscard]] Image measure_color(const Picture& picture, int frame) const;

 private:
  // Repeats downward, and has rows long enough to be read from any start without wrapping.
  template <class T>
  struct Table {
    size_t row_length = 0;
    std::vector<T> values;
    [[nodiscard]] const T* row(int y, uint32_t shift) const;
  };

  float shadow_px_m_;              // focal length times baseline
  Table<float> ripple_, patches_;  // unit deviation, correlated over a few pixels
  Table<int8_t> grain_;
};

}  // namespace depthscope::demo
