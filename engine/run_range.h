#pragma once

#include "engine/engine.h"
#include "io/frame_cache.h"

namespace depthscope {

// Takes an engine to chosen frames of a recording, with the history that a whole run gives them.
class ExactRun {
 public:
  // With `warmup`, history starts that many frames before the first target instead of at frame 0.
  // Throws Error for a broken pass or a missing plane.
  ExactRun(Engine& engine, const std::shared_ptr<const Source>& source, FrameCache::Options cache,
           std::optional<int64_t> warmup = {});

  // Runs one frame on the way to `target`, and returns it. Once that is the target, the engine
  // holds its planes, and `read` is called. If the GPU fails before that has returned, the steps
  // start over on the CPU. Throws Error for a damaged target, and warns of any other.
  const Frame& step_towards(int64_t target, const std::function<void(const Frame&)>& read);

 private:
  Frame first_readable(int64_t index, int64_t target);
  const Frame& run_next(int64_t target);

  Engine& engine_;
  FrameCache cache_;
  std::optional<int64_t> warmup_;
  bool has_history_;
  int64_t start_ = 0;  // of the history
  bool has_lost_history_ = false;
  std::optional<Frame> last_;
};

// Runs frames `first` up to `end` exactly as a whole run would, calling `done` after each. The
// frames before `first` go through the stateful passes only. A damaged frame in the range, a broken
// pass or a missing plane throws Error. `progress`, if given, is called with every frame's index.
void run_range(Engine& engine, const std::shared_ptr<const Source>& source, int64_t first,
               int64_t end, const std::function<void(const Frame&)>& done,
               const std::function<void(int64_t)>& progress = {});

}  // namespace depthscope
