#pragma once

#include "core/plan.h"

namespace depthscope {

// Opens a recording of a still scene and gives each pixel's median reading over up to 15 frames,
// spread evenly. A pixel with readings in under a third of them has none. The loader remembers
// the scenes that it has read, until their files change. A recording that does not state its unit
// is refused.
SceneLoader make_scene_loader();

}  // namespace depthscope
