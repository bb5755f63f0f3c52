#pragma once

#include "app/commands/command_line.h"
#include "io/rig.h"
#include "render/scene.h"

namespace depthscope {

// The options of `--view blend`. It must outlive the parsing.
struct BlendOptions {
  std::optional<Rgba> background;
  std::string left_out;  // a camera's name

  void add_to(Command& command);
  [[nodiscard]] bool is_given() const { return background || !left_out.empty(); }
  // Throws Error when the rig has no such camera, or no other.
  [[nodiscard]] std::optional<size_t> left_out_of(const Rig& rig) const;
};

// --eye and --lens, which take the place of the pose and the lens that a 3D view would choose.
struct EyeOptions {
  std::optional<Pose> pose;
  std::optional<Camera> lens;

  void add_to(Command& command);
  [[nodiscard]] Camera applied_to(Camera eye) const;
};

}  // namespace depthscope
