#include "engine/run_range.h"

#include "core/parallel.h"
#include "io/frame_cache.h"

namespace depthscope {

void run_range(Engine& engine, const std::shared_ptr<const Source>& source, int64_t first,
               int64_t end, const std::function<void(const Frame&)>& done,
               const std::function<void(int64_t)>& progress) {
  const Plan& whole = engine.prepare(source->info().shape);
  require_runnable(engine.preset(), whole);
  const int64_t start = whole.history_key() == 0 ? first : 0;
  FrameCache cache(source, {.threads = thread_count(), .end = end});
  PlanRequest request = engine.request();
  engine.reset();
  for (int64_t index = start; index < end; ++index) {
    if (request.history_only != (index < first)) {
      request.history_only = index < first;
      engine.configure(engine.preset(), request);
    }
    const Frame frame = cache.get(index);
    engine.stage_next(frame);
    require_runnable(engine.preset(), *engine.plan());  // the frame's shape may be new
    engine.backend().run(frame);
    if (index >= first) done(frame);
    if (progress) progress(index);
  }
}

}  // namespace depthscope
