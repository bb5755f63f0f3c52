#pragma once

#include "render/survey.h"

namespace depthscope::render {

// To the world from a frame in which the floor is y = 0, the camera is above the origin and z is
// the way that it faces. Where no floor is in sight, the frame is level with the camera and lies
// under the points.
Pose find_ground(const DepthSurvey& survey);

}  // namespace depthscope::render
