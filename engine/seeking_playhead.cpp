#include "engine/seeking_playhead.h"

namespace depthscope {
namespace {

// Shared between the cameras of a rig.
constexpr size_t playing_cache_bytes = size_t{48} << 20;
// A step forward of up to this many frames plays them all, which keeps history exact.
constexpr int64_t longest_stride = 4;

}  // namespace

SeekingPlayhead::Reel::Reel(const std::shared_ptr<const Source>& source, size_t cameras,
                            Seeker::Options options)
    : cache(source, {.budget_bytes = playing_cache_bytes / cameras,
                     .frames_ahead = 6,
                     .threads = cameras > 2 ? 1 : 2,
                     .wraps = true}),
      seeker(source, std::move(options)) {}

std::string SeekingPlayhead::Reel::decode(int64_t index) try {
  last = cache.get(index);
  return {};
} catch (const Error& error) {
  seeker.skip(index);
  return error.what();
}

SeekingPlayhead::SeekingPlayhead(const Rig& rig, const Seeker::Options& options) : rig_(rig) {
  Seeker::Options share = options;
  share.checkpoint_budget_bytes /= rig.cameras().size();
  for (const RigCamera& camera : rig.cameras())
    reels_.emplace_back(camera.source, rig.cameras().size(), share);
}

SeekingPlayhead& SeekingPlayhead::at(int64_t rig_frame) {
  target_ = rig_frame;
  damage_.clear();
  return *this;
}

Playhead::Staged SeekingPlayhead::stage(size_t camera, CameraChain& chain) {
  const std::optional<int64_t> own = rig_.frame_of(camera, target_);
  if (!own) return {};
  Reel& reel = reels_[camera];
  if (reel.last && *own - reel.last->index <= longest_stride) {
    for (int64_t between = reel.last->index + 1; between < *own; ++between) {
      if (!reel.decode(between).empty()) continue;  // it is reported when it is itself asked for
      reel.seeker.stage(chain, *reel.last);
      chain.backend()->run(*reel.last);
    }
  }
  if (std::string damage = reel.decode(*own); !damage.empty()) {
    damage_ = std::move(damage);
    return {};
  }
  return {&*reel.last, reel.seeker.stage(chain, *reel.last)};
}

}  // namespace depthscope
