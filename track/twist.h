#pragma once

#include "core/camera.h"

// Nothing in this folder calls on more than + - * / and square roots, and every sum has a fixed
// order, so a path has the same bytes on every machine.
namespace depthscope::track {

// A small rigid motion, which can be scaled.
struct Twist {
  Vec3 shift;
  Vec3 turn;  // the axis, times twice the tangent of half the angle

  Twist operator+(const Twist& other) const { return {shift + other.shift, turn + other.turn}; }
  Twist operator*(float share) const { return {shift * share, turn * share}; }
};

Pose pose_of(const Twist& twist);
// For turns of well under half a circle.
Twist twist_of(const Pose& pose);
// Without the skew that rounding builds up.
Pose made_rigid(const Pose& pose);

}  // namespace depthscope::track
