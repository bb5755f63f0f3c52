#pragma once

#include "fusion/volume.h"

// A made-up room for checking and timing volumes: four walls, a pillar, and a ball that passes by.
namespace depthscope::fusion::sample_room {

// A lens with a view of about 60 degrees.
Camera camera_of(Size size);
// A hand-held camera's, at 30 frames a second.
Pose pose_at(int frame);
Vec3 ball_at(int frame);
inline constexpr float ball_radius_m = 0.2F;

// From a point to the nearest surface that stays still.
float distance_from(Vec3 point);
// The pillar is red and the walls are blue, each with a green pattern. The ball is white.
bool is_on_pillar(Vec3 point);

// With noise and holes, on the host.
Shot shot_at(int frame, const Camera& depth, const Camera& color, const Pose& rig_to_world);

}  // namespace depthscope::fusion::sample_room
