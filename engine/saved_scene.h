#pragma once

#include "core/plan.h"

namespace depthscope {

// Each pixel's median reading. A pixel with readings in under a third of the frames has none.
OwnedPlane median_depth(const std::vector<OwnedPlane>& frames);

// Opens a recording of a still scene and gives its median depth over up to 15 frames, spread
// evenly. The loader remembers
// the scenes that it has read, until their files change. A recording that does not state its unit
// is refused.
SceneLoader make_scene_loader();

}  // namespace depthscope
