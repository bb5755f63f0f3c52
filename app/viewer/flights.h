#pragma once

#include "app/viewer/workbench.h"

// Making a flight in the window. Call those that change something between frames: they throw Error.
namespace depthscope::viewer {

// The 3D view that flies: the one last pointed at, or else the first on screen.
std::optional<size_t> flown_view(const Workbench& bench);
struct Flown {
  const Pane& pane;
  const render::Stage& stage;
  Look::Eye& eye;
};
Flown require_flown(Workbench& bench);
// The keyframes or the turntable.
render::Flight chosen_flight(const Workbench& bench, const Flown& flown);

// Whether the source's time stands still, as it must where there is one frame.
bool is_flight_frozen(const Workbench& bench);
// The frames of the preview and of the export.
render::FlightSpan flight_span(const Workbench& bench, const render::Flight& flight);

// From the flown view, at the frame on show.
void set_keyframe(Workbench& bench);
void go_to_keyframe(Workbench& bench, int64_t frame);
void remove_keyframe(Workbench& bench, int64_t frame);
void toggle_flight_preview(Workbench& bench);

void save_flight(Workbench& bench);
void load_flight(Workbench& bench);

}  // namespace depthscope::viewer
