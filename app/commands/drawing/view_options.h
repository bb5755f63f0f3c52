#pragma once

#include "app/commands/command_line.h"
#include "app/commands/drawing/blend_options.h"
#include "app/commands/drawing/eye_options.h"
#include "fusion/settings.h"
#include "render/orbit.h"
#include "render/scene.h"

namespace depthscope {

// What `render` draws, and how. It must outlive the parsing.
struct ViewOptions {
  std::string view = "cloud";
  std::optional<Size> size;
  render::ColorMap color_map = render::ColorMap::turbo;
  std::optional<Range> range;
  float zoom = 1;
  std::optional<render::Comparison> comparison;
  std::string against;
  float split = 0.5F;

  std::optional<Vec2> centre;  // in the plane's pixels

  std::optional<render::Viewpoint> viewpoint;
  std::optional<Vec2> turn_degrees;
  std::optional<render::Paint> paint;
  std::string color_from;
  std::optional<float> point_size;
  bool has_grid = false, has_frusta = false, is_in_world = false;
  EyeOptions eye;
  BlendOptions blend;
  fusion::Settings model;

  void add_to(Command& command);
  // Throws UsageError for an option that the view would ignore.
  void check() const;
  [[nodiscard]] bool is_model() const { return view == "model"; }
  [[nodiscard]] bool is_blend() const { return view == "blend"; }
  [[nodiscard]] bool is_3d() const {
    return is_model() || is_blend() || view == "cloud" || view == "mesh";
  }
};

}  // namespace depthscope
