#pragma once

#include <map>
#include <string>

#include "render/orbit.h"
#include "render/scene.h"

namespace depthscope::viewer {

// How the open stream is shown. It starts afresh with each.
struct Look {
  struct Eye {
    render::Viewpoint from = render::Viewpoint::opening;
    render::Orbit orbit;
    Size framed_for;  // until it is moved, it is framed again for each size
    bool is_moved = false;
  };
  struct FieldRange {
    uint64_t revision = 0;
    Range range{-1, 1};
  };

  bool needs_survey = true;
  render::DepthSurvey survey;
  render::Quantiles quantiles{};
  render::Grid grid;
  Range range{0.3F, 5};
  float difference_reach_m = 0.02F;
  render::Zoom zoom;
  std::array<Eye, 4> eyes;  // for each pane
  std::map<std::string, FieldRange> field_ranges;
  std::string cloud_depth = "depth", cloud_color = "color";
  bool shows_raw = false;  // while its key or button is held
};

}  // namespace depthscope::viewer
