#pragma once

#include "app/commands/command_line.h"
#include "core/camera.h"

namespace depthscope {

// --eye and --lens, which take the place of the pose and the lens that a 3D view would choose.
struct EyeOptions {
  std::optional<Pose> pose;
  std::optional<Camera> lens;

  void add_to(Command& command);
  [[nodiscard]] Camera applied_to(Camera eye) const;
};

}  // namespace depthscope
