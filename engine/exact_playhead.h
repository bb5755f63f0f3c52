#pragma once

#include <deque>
#include <set>
#include <stop_token>

#include "engine/engine.h"
#include "io/frame_cache.h"
#include "io/rig.h"

namespace depthscope {

// What becomes of a frame that is asked for and cannot be read.
enum class OnDamage {
  fail,
  offer_skipping,  // fail, naming --skip-damaged
  skip,            // its camera sits out, with a warning
};
// For a command that has --skip-damaged.
inline OnDamage on_damage(bool skips) { return skips ? OnDamage::skip : OnDamage::offer_skipping; }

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
    OnDamage on_damage = OnDamage::fail;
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
  // For a caller that was given no frame at all.
  [[noreturn]] void fail_for_damage() const;

  Staged stage(size_t camera, CameraChain& chain) override;

 private:
  struct Reel {
    Reel(std::shared_ptr<const Source> source, FrameCache::Options options)
        : cache(std::move(source), options) {}

    FrameCache cache;
    std::optional<Frame> last;
    int64_t start = 0;  // of the history
    uint64_t history_losses = 0;
    std::set<int64_t> damaged;  // each is told of once
  };

  // Stages the next frame on the way to `target`. False when that is skipped.
  bool step(Reel& reel, CameraChain& chain, int64_t target) const;
  std::optional<Frame> first_readable(Reel& reel, int64_t index, int64_t target) const;

  const Rig& rig_;
  Options options_;
  std::deque<Reel> reels_;
  int64_t target_ = 0;
  bool was_stopped_ = false;
};

// Runs frames `first` up to `end` of one camera exactly as a whole run would, giving each to
// `done`, but for any that are skipped. `on_progress` is optional.
void run_range(Engine& engine, const std::shared_ptr<const Source>& source, int64_t first,
               int64_t end, const std::function<void(const CameraResult&)>& done,
               const std::function<void(int64_t)>& on_progress = {},
               OnDamage on_damage = OnDamage::fail);

}  // namespace depthscope
