#pragma once

#include "app/viewer/workbench.h"

namespace depthscope::viewer {

// Stands a box_mask on the floor, round the thing at `reading` or else all that its input sees.
void fit_box(Workbench& bench, uint64_t pass, const std::optional<Spot>& reading);

}  // namespace depthscope::viewer
