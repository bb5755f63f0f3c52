#pragma once

#include <map>
#include <string>

#include "app/viewer/state/handle.h"
#include "app/viewer/state/preferences.h"
#include "render/stage.h"

namespace depthscope::viewer {

// How the open stream is shown. It starts afresh with each.
struct Look {
  struct Eye {
    render::Viewpoint from = render::Viewpoint::opening;
    render::FixedTo fixed_to = render::FixedTo::rig;  // whose coordinates the orbit is in
    render::Orbit orbit;
    Size framed_for;  // until it is moved, it is framed again for each size
    bool is_moved = false;
    render::Framing framing;
    bool must_hold_shape = false;  // once, for a box that has just been placed
  };
  // A camera that blends are compared with.
  struct LeftOut {
    size_t camera = 0;
    std::shared_ptr<std::optional<render::BlendScore>> score =
        std::make_shared<std::optional<render::BlendScore>>();
    uint64_t scored = 0;  // a digest of what was last drawn
    int frames_to_wait = 0;
  };
  // The handle, the eye and the mouse are as they were when it was pressed.
  struct HandleDrag {
    size_t view = 0;
    uint64_t pass = 0;
    Handle handle;
    float offset = 0;  // see Handle::shown_at
    Camera eye;
    Vec2 from;
  };
  struct FieldRange {
    uint64_t revision = 0;
    std::optional<Range> range;
  };

  // As `render` would frame that view.
  [[nodiscard]] render::Framing framing(const Pane& pane, const Eye& eye) const {
    return {.from = eye.from, .is_whole_blend = pane.shows == Pane::Shows::blend && !background};
  }
  // Has it look at the next frame afresh.
  void survey_again() {
    needs_survey = needs_world_survey = true;
    field_ranges.clear();
  }

  bool needs_survey = true, needs_world_survey = true;
  render::Stage in_rig{render::FixedTo::rig}, in_world{render::FixedTo::world};
  bool has_poses = false;  // any frame so far
  render::Quantiles quantiles{};
  Range range{0.3F, 5};
  float difference_reach_m = 0.02F;
  float exposure = 1;  // of infrared and confidence, on top of their own ranges
  render::Zoom zoom;
  std::array<Eye, 4> eyes;                                            // for each pane
  std::map<std::pair<size_t, std::string>, FieldRange> field_ranges;  // by camera and plane
  std::string cloud_depth = "depth", cloud_color = "color";
  std::optional<LeftOut> left_out;
  std::optional<Rgba> background;  // of a blend, for a cut-out subject
  std::optional<HandleDrag> handle_drag;
  bool shows_raw = false;  // while its key or button is held
};

}  // namespace depthscope::viewer
