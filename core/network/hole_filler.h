#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/plane.h"

namespace depthscope {

// Fills the holes in depth from an estimate of unknown scale and shift.
class HoleFiller {
 public:
  struct Settings {
    bool is_inverse = true;  // the estimate goes with 1/depth
    float far_m = 0;

    // From metres to what the estimate goes with, and back.
    [[nodiscard]] float convert(float value) const { return is_inverse ? 1 / value : value; }
  };

  explicit HoleFiller(Size size);

  void fill(View<const float> depth, View<const float> estimate, const Settings& settings,
            View<float> out);

 private:
  struct Pair {
    float estimate = 0, reading = 0;
  };
  struct Line {
    float scale = 0, shift = 0;
    float spread = 0;  // of the estimate
  };
  // The nearest reading in one direction.
  struct Rim : Pair {
    float distance = 0;  // 0 where there is none
  };
  struct Votes {
    float sum = 0, weight = 0;
  };
  // Half of the directions: along a row, and the three into the row before.
  struct Sweep {
    std::vector<Votes> votes;
    std::array<std::vector<std::array<Rim, 4>>, 2> rows;
  };

  template <class Of>
  float median(const Of& of);
  std::optional<Line> fit_line();
  static void sweep(View<const float> depth, View<const float> estimate, const Settings& settings,
                    const Line& line, int step, Sweep& sweep);

  int spacing_;  // of the pairs
  std::vector<Pair> pairs_;
  std::vector<float> sorted_;
  std::array<Sweep, 2> sweeps_;
};

}  // namespace depthscope
