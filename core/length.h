#pragma once

#include <cmath>

#include "core/camera.h"

namespace depthscope {

inline float length(Vec3 v) { return std::sqrt(dot(v, v)); }
inline Vec3 unit(Vec3 v) { return v * (1 / length(v)); }

}  // namespace depthscope
