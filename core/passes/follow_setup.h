#pragma once

#include "core/passes/follow.h"
#include "core/step_setup.h"

namespace depthscope {

inline Parameter follow_parameter() {
  return parameter::flag(
      "follow_camera", false,
      "Carry history along with the camera, by its poses or else by tracking it");
}

// The pass must have no tables of its own.
inline void set_up_following(StepSetup& step) {
  if (!step.flag("follow_camera")) return;
  const Camera& camera = step.in().camera;
  step.add_ray_table(camera);
  step.add_table<Follow>(Hash().add_text("follow").add(camera), 1,
                         [camera](std::span<Follow> table) { table[0] = Follow::of(camera); });
  step.follow_camera();
}

// Ends the definition of a pass that can.
inline std::string with_following_defined(const std::string& definition) {
  return definition +
         "\n\nWith `follow_camera`, a pixel's history is read where the last frame saw its point. "
         "Depth there is interpolated where the four readings around it are within 5% of each "
         "other, and is otherwise the nearest's; it is scaled by the point's depth now over its "
         "depth then. There is no history for a point that was out of view, or where tracking is "
         "lost.";
}

}  // namespace depthscope
