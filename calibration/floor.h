#pragma once

#include "calibration/calibrate.h"

namespace depthscope::calibration {

// From the first depth camera's frame to a level one with the floor at y = 0 beneath that camera.
// The floor is the lowest large plane within 60 degrees of that camera's own level. None without
// one.
std::optional<Pose> levelling(std::span<const Sight> sights, std::span<const Placement> placements);

}  // namespace depthscope::calibration
