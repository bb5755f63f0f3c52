#pragma once

#include "calibration/sight.h"

namespace depthscope::calibration {

// A place on a surface, with the shape and colour around it as they look from any side.
struct Landmark {
  Vec3 place, normal;
  std::array<float, 32> traits{};
};

struct Landmarks {
  float spacing_m = 0;
  std::vector<std::vector<Landmark>> of_camera;
};

// A few thousand for each camera, with traits on one scale.
Landmarks find_landmarks(std::span<const Sight> sights);

}  // namespace depthscope::calibration
