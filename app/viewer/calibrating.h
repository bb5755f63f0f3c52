#pragma once

#include "app/viewer/workbench.h"

// How the window finds where its cameras stand.
namespace depthscope::viewer {

// In the background, on raw frames from the one on show. With `refines`, the cameras that have a
// place start from it. Between frames. Throws Error.
void start_calibrating(Workbench& bench, bool refines);
[[nodiscard]] bool is_calibrating(const Workbench& bench);
// After the views: takes a live rig's moment on show, while one is waited for.
void gather_stills(Workbench& bench);
// Back to the places that the source has. Between frames. Throws Error.
void discard_places(Workbench& bench);

}  // namespace depthscope::viewer
