#pragma once

#include "calibration/sight.h"

namespace depthscope::calibration {

// Moves all cameras but the first together, so that their depth and brightness agree. Each pose is
// from that depth camera to the rig; those without one are left out.
void refine_together(std::span<const Sight* const> sights, std::span<std::optional<Pose>> poses);

}  // namespace depthscope::calibration
