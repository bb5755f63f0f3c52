#include "engine/exact_playhead.h"

#include <algorithm>
#include <utility>

#include "core/click.h"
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
    if (!step(reel, chain, *own)) return {};
    require_runnable(chain.preset(), *chain.plan());  // the frame's shape may be new
    if (options_.on_progress) options_.on_progress(camera == 0 ? reel.last->index : target_);
    if (reel.last->index == *own) return {&*reel.last};
    chain.backend()->run(*reel.last);
  }
  was_stopped_ = true;
  return {};
}

void ExactPlayhead::fail_for_damage() const {
  fail("{}: every frame asked for is damaged; choose others, or use an intact copy",
       rig_.first().info().address);
}

// Playback steps over a damaged frame in the same way, so both reach the same history.
std::optional<Frame> ExactPlayhead::first_readable(Reel& reel, int64_t index,
                                                   int64_t target) const {
  for (; index <= target; ++index) {
    const bool is_needed = index == target && options_.on_damage != OnDamage::skip;
    if (!is_needed && reel.damaged.contains(index)) continue;
    try {
      return reel.cache.get(index);
    } catch (const Error& error) {
      if (is_needed && options_.on_damage == OnDamage::fail) throw;
      if (is_needed) fail("{}, or leave the frame out with --skip-damaged", error.what());
      reel.damaged.insert(index);
      warn(fmt::format("frame {} is left out{}: {}", index, index == target ? "" : " of history",
                       error.what()));
    }
  }
  return std::nullopt;
}

bool ExactPlayhead::step(Reel& reel, CameraChain& chain, int64_t target) const {
  const bool is_lost =
      std::exchange(reel.history_losses, chain.history_losses()) != chain.history_losses();
  const bool was_history_only = chain.request().history_only;
  // A slower camera's frame goes with several of the rig's.
  if (!is_lost && reel.last && reel.last->index == target && !was_history_only) {
    chain.stage_again(*reel.last);
    return true;
  }

  const bool goes_back = !reel.last || reel.last->index > target;
  const bool starts = goes_back || is_lost || reel.last->index == target;
  if (goes_back) reel.start = std::max<int64_t>(0, target - options_.warmup.value_or(target));
  if (goes_back && reel.start > 0 && reel.cache.source().info().shape.tracks_pose)
    warn(
        fmt::format("with --warmup the tracked path starts at frame {}, so the parts of a job do "
                    "not share a world; give them one from `depthscope track`",
                    reel.start));
  if (goes_back && reel.start > 0 && std::ranges::any_of(chain.preset().passes, clicks_pixels))
    warn(
        fmt::format("with --warmup a click that is a pixel is taken from frame {} at the earliest, "
                    "where it may show another thing; click in the window instead",
                    reel.start));
  if (starts) {
    chain.reset();
    require_runnable(chain.preset(), chain.prepare(reel.cache.source().info().shape));
  }
  int64_t index = starts ? reel.start : reel.last->index + 1;
  const bool is_far = starts || target - index >= long_gap;
  if (is_far && chain.plan()->history_key() == 0) index = target;
  std::optional<Frame> next = first_readable(reel, index, target);
  const bool is_readable = next.has_value();
  if (is_readable || starts) reel.last = std::move(next);
  if (!is_readable) return false;
  chain.keep_history_only(reel.last->index < target && (is_far || was_history_only));
  chain.stage_next(*reel.last);
  return true;
}

void run_range(Engine& engine, const std::shared_ptr<const Source>& source, int64_t first,
               int64_t end, const std::function<void(const CameraResult&)>& done,
               const std::function<void(int64_t)>& on_progress, OnDamage on_damage) {
  const Rig rig(source);
  ExactPlayhead playhead(rig, {.end = end, .on_progress = on_progress, .on_damage = on_damage});
  bool has_frame = false;
  for (int64_t index = first; index < end; ++index) {
    engine.push(playhead.at(index));
    const CameraResult& result = engine.deliver().front();
    if (!result) continue;
    has_frame = true;
    done(result);
  }
  engine.reset();  // it must not outlast its playhead
  if (!has_frame && first < end) playhead.fail_for_damage();
}

}  // namespace depthscope
