#pragma once

#include <deque>

#include "engine/playhead.h"
#include "engine/seeker.h"
#include "io/frame_cache.h"
#include "io/rig.h"

namespace depthscope {

// Takes a rig to any frame of its recordings at once, as a timeline does. See Seeker for when that
// is exact. A camera whose frame is damaged sits it out.
class SeekingPlayhead final : public Playhead {
 public:
  // The rig must outlive it. Its cameras share the options' budget.
  SeekingPlayhead(const Rig& rig, const Seeker::Options& options);

  SeekingPlayhead& at(int64_t rig_frame);
  // What was wrong with a frame since at(); empty when nothing was.
  [[nodiscard]] const std::string& damage() const { return damage_; }
  // Safe from any thread.
  [[nodiscard]] float replay_progress(size_t camera) const {
    return reels_[camera].seeker.replay_progress();
  }

  Staged stage(size_t camera, CameraChain& chain) override;

 private:
  struct Reel {
    Reel(const std::shared_ptr<const Source>& source, size_t cameras, Seeker::Options options);
    // Makes it `last`. Gives why not, or nothing.
    std::string decode(int64_t index);

    FrameCache cache;
    Seeker seeker;
    std::optional<Frame> last;
  };

  const Rig& rig_;
  std::deque<Reel> reels_;
  int64_t target_ = 0;
  std::string damage_;
};

}  // namespace depthscope
