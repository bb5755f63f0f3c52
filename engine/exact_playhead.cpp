#include "engine/exact_playhead.h"

#include <algorithm>
#include <utility>

#include "core/parallel.h"

namespace depthscope {
namespace {

// Over fewer frames than this, planning again or decoding ahead in vain costs more than it saves.
constexpr int64_t long_gap = 8;

// The cameras share the threads and the memory that one would have.
FrameCache::Options cache_options(const Rig& rig, size_t camera, int64_t end) {
  const size_t cameras = rig.cameras().size();
  const int threads = divide_up(thread_count(), static_cast<int>(cameras));
  const int frames_ahead = std::max(4, 2 * threads);
  // No frame is asked for twice, so none is kept once it has passed.
  const size_t frame_bytes = rig.cameras()[camera].source->info().shape.bytes();
  return {.budget_bytes = std::min(frame_bytes * (frames_ahead + 1), (size_t{256} << 20) / cameras),
          .frames_ahead = frames_ahead,
          .threads = threads,
          .end = camera == 0 ? end : -1};
}

// Playback steps over a damaged frame in the same way, so both reach the same history.
Frame first_readable(FrameCache& cache, int64_t index, int64_t target) {
  for (; index < target; ++index) {
    try {
      return cache.get(index);
    } catch (const Error& error) {
      warn(fmt::format("frame {} is left out of history: {}", index, error.what()));
    }
  }
  return cache.get(target);
}

}  // namespace

ExactPlayhead::ExactPlayhead(const Rig& rig, Options options)
    : rig_(rig), options_(std::move(options)) {
  for (size_t camera = 0; camera < rig.cameras().size(); ++camera)
    reels_.emplace_back(rig.cameras()[camera].source, cache_options(rig, camera, options_.end));
}

Playhead::Staged ExactPlayhead::stage(size_t camera, CameraChain& chain) {
  const std::optional<int64_t> own = rig_.frame_of(camera, target_);
  if (!own) return {};
  Reel& reel = reels_[camera];
  while (!options_.stop.stop_requested()) {
    step(reel, chain, *own);
    require_runnable(chain.preset(), *chain.plan());  // the frame's shape may be new
    if (options_.on_progress) options_.on_progress(camera == 0 ? reel.last->index : target_);
    if (reel.last->index == *own) return {&*reel.last};
    chain.backend()->run(*reel.last);
  }
  was_stopped_ = true;
  return {};
}

void ExactPlayhead::step(Reel& reel, CameraChain& chain, int64_t target) const {
  const bool is_lost =
      std::exchange(reel.history_losses, chain.history_losses()) != chain.history_losses();
  const bool was_history_only = chain.request().history_only;
  // A slower camera's frame goes with several of the rig's.
  if (!is_lost && reel.last && reel.last->index == target && !was_history_only)
    return chain.stage_again(*reel.last);

  const bool goes_back = !reel.last || reel.last->index > target;
  const bool starts = goes_back || is_lost || reel.last->index == target;
  if (goes_back) reel.start = std::max<int64_t>(0, target - options_.warmup.value_or(target));
  if (starts) {
    chain.reset();
    require_runnable(chain.preset(), chain.prepare(reel.cache.source().info().shape));
  }
  int64_t index = starts ? reel.start : reel.last->index + 1;
  const bool is_far = starts || target - index >= long_gap;
  if (is_far && chain.plan()->history_key() == 0) index = target;
  reel.last = first_readable(reel.cache, index, target);
  chain.keep_history_only(reel.last->index < target && (is_far || was_history_only));
  chain.stage_next(*reel.last);
}

void run_range(Engine& engine, const std::shared_ptr<const Source>& source, int64_t first,
               int64_t end, const std::function<void(const CameraResult&)>& done,
               const std::function<void(int64_t)>& on_progress) {
  const Rig rig(source);
  ExactPlayhead playhead(rig, {.end = end, .on_progress = on_progress});
  for (int64_t index = first; index < end; ++index) {
    engine.push(playhead.at(index));
    done(engine.deliver().front());
  }
  engine.reset();  // it must not outlast its playhead
}

}  // namespace depthscope
