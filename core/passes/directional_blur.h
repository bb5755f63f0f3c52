#pragma once

#include "core/passes/masks.h"

namespace depthscope {

// Table 0 holds the weights of the samples, from -reach to reach.
struct DirectionalBlur {
  enum class Along { normal, tangent };

  int reach = 0;  // samples on each side
  float step = 1;
  Along along = Along::normal;
  Mixing mixing;
};

}  // namespace depthscope
