#pragma once

#include <deque>
#include <stop_token>

#include "engine/engine.h"
#include "io/frame_cache.h"
#include "io/rig.h"

namespace depthscope {

// Takes a rig to chosen frames of its recordings, with the history that a whole run gives them.
// Staging throws Error for a broken pass, a missing plane or a damaged target, and warns of any
// other damaged frame.
class ExactPlayhead final : public Playhead {
 public:
  struct Options {
    int64_t end = -1;  // of the rig's frames that will be asked for; -1 is the rig's
    // History starts this many frames before the first target, instead of at frame 0.
    std::optional<int64_t> warmup;
    // Before each frame that runs: the rig's frame that has been reached, which is before the
    // target while history catches up.
    std::function<void(int64_t frame)> on_progress;
    std::stop_token stop;  // once it is requested, every camera sits out
  };

  // The rig must outlive it.
  ExactPlayhead(const Rig& rig, Options options);

  ExactPlayhead& at(int64_t rig_frame) {
    target_ = rig_frame;
    return *this;
  }
  // Whether that has left a moment incomplete.
  [[nodiscard]] bool was_stopped() const { return was_stopped_; }
  [[nodiscard]] bool has_staged(size_t camera) const { return reels_[camera].last.has_value(); }

  Staged stage(size_t camera, CameraChain& chain) override;

 private:
  struct Reel {
    Reel(std::shared_ptr<const Source> source, FrameCache::Options options)
        : cache(std::move(source), options) {}

    FrameCache cache;
    std::optional<Frame> last;
    int64_t start = 0;  // of the history
    uint64_t history_losses = 0;
  };

  // Stages the next frame on the way to `target`.
  void step(Reel& reel, CameraChain& chain, int64_t target) const;

  const Rig& rig_;
  Options options_;
  std::deque<Reel> reels_;
  int64_t target_ = 0;
  bool was_stopped_ = false;
};

// Runs frames `first` up to `end` of one camera exactly as a whole run would, giving each to
// `done`. `on_progress` is optional.
void run_range(Engine& engine, const std::shared_ptr<const Source>& source, int64_t first,
               int64_t end, const std::function<void(const CameraResult&)>& done,
               const std::function<void(int64_t)>& on_progress = {});

}  // namespace depthscope
