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
  // Seen from far off through a long lens, so that size hardly changes with distance. Turning
  // ends it.
  bool is_flat = false;

  // The pinhole camera of a view of this size.
  [[nodiscard]] Camera camera(Size size) const;

  // Drags are in pixels of a view of this size, and the scene follows the cursor.
  void turn(Vec2 drag, Size size);
  void pan(Vec2 drag, Size size);
  // Above 0 moves closer.
  void zoom(float notches);
  // Circles another point from now on, and moves it to the middle of the view at the same size.
  void set_pivot(Vec3 point);
};

// `opening` is a little to the side of the depth camera and above it. The others are flat, and
// square to the floor.
enum class Viewpoint { opening, front, top, side };
inline constexpr std::array viewpoint_names{"opening", "front", "top", "side"};

// With the scene filling the view.
Orbit opening_orbit(const DepthSurvey& survey, Size size, Viewpoint from = Viewpoint::opening);
// Where the first camera stands and looks, but level. It turns about what a rig looks at.
Orbit orbit_at_camera(const DepthSurvey& survey);
// Looking the way that `start` does, from where the scene stays in view at any yaw.
Orbit turntable_orbit(const DepthSurvey& survey, Size size, Orbit start);

}  // namespace depthscope::render
