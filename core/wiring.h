#pragma once

#include "core/plan.h"

namespace depthscope {

// The first half of planning: resolves names and checks kinds and cameras. The result has a step
// for every source image and every pass that can run, whether or not anything reads it.
Plan wire_chain(const Preset& preset, const FrameShape& shape, const Loaders& loaders);

}  // namespace depthscope
