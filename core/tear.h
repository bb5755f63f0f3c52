#pragma once

#include <algorithm>
#include <cmath>

#include "core/camera.h"

namespace depthscope {

// The share of its depth that a triangle between neighbouring readings may span.
// A surface may slope about 86 degrees from the line of sight. The lower bound spares the steps
// of a fine sensor's noise, and the upper one parts objects in a coarse one.
inline float tear_for(const Camera& camera) {
  return std::clamp(16 / std::abs(camera.fx), 0.02F, 0.1F);
}

}  // namespace depthscope
