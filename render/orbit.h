#pragma once

#include "render/survey.h"

namespace depthscope::render {

// A viewpoint that circles a pivot.
struct Orbit {
  Pose upright;  // its rotation is the view's at no yaw or pitch
  Vec3 pivot{0, 0, 2};
  float distance_m = 2;
  float yaw = 0;    // radians; above 0 looks to the right
  float pitch = 0;  // radians; above 0 looks up

  // The pinhole camera of a view of this size.
  [[nodiscard]] Camera camera(Size size) const;

  // Drags are in pixels of a view of this size, and the scene follows the cursor.
  void turn(Vec2 drag, Size size);
  void pan(Vec2 drag, Size size);
  // Above 0 moves closer.
  void zoom(float notches);
};

// A little to the side of the depth camera and above it, with the scene filling the view.
Orbit opening_orbit(const DepthSurvey& survey, Size size);

}  // namespace depthscope::render
