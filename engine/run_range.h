#pragma once

#include "engine/engine.h"
#include "io/source.h"

namespace depthscope {

// Runs frames `first` up to `end` exactly as a whole run would, calling `done` after each. The
// frames before `first` go through the stateful passes only. A damaged frame, a broken pass or a
// missing plane throws Error. `progress`, if given, is called with every frame's index.
void run_range(Engine& engine, const std::shared_ptr<const Source>& source, int64_t first,
               int64_t end, const std::function<void(const Frame&)>& done,
               const std::function<void(int64_t)>& progress = {});

}  // namespace depthscope
