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

}  // namespace depthscope
