#pragma once

#include "io/demo/stage.h"

// Where the demo's cameras go.
namespace depthscope::demo {

Stance rig_stance(int number);
// It starts where the still camera stands.
Stance walk_stance(int frame);
// Wide views that between them see nearly all that this camera does on the walk.
std::vector<Lens> walk_key_lenses(const Camera& camera);

}  // namespace depthscope::demo
