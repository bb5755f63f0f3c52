#include "engine/seeker.h"

#include "engine/replayer.h"

namespace depthscope {

Seeker::Seeker(std::shared_ptr<const Source> source, Options options)
    : replayer_(std::make_unique<Replayer>(std::move(source), std::move(options))) {}

Seeker::~Seeker() = default;

bool Seeker::stage(CameraChain& chain, const Frame& frame) {
  const uint64_t key = chain.prepare(frame).history_key();
  const bool can_checkpoint = chain.plan()->can_checkpoint();
  const int64_t index = frame.index;
  const bool was_exact = key == 0 || (is_exact_ && history_edits_ == chain.history_edits());
  Checkpoints& checkpoints = replayer_->checkpoints();
  is_exact_ = true;
  const bool is_again = index == staged_ && chain.has_open_frame();
  const bool follows_lag = index == next_ && chain.spoils_history();
  if (was_exact && is_again) {
    chain.stage_again(frame);
  } else if (key == 0) {
    chain.stage_next(frame);
  } else if (was_exact && index == next_ && !follows_lag) {
    if (can_checkpoint && index % Checkpoints::interval == 0 &&
        checkpoints.nearest(key, index).index != index)
      checkpoints.add(key, index, chain.save(), index);
    chain.stage_next(frame);
  } else {
    const Checkpoint nearest = checkpoints.nearest(key, index);
    is_exact_ = nearest.index == index;
    // History from other settings is a better guess than none, as long as it is of this moment.
    const bool is_close = index == staged_ || index == next_;
    if (is_exact_ || !is_close) chain.restore(*nearest.history);
    is_exact_ || !is_again ? chain.stage_next(frame) : chain.stage_again(frame);
  }
  staged_ = index;
  next_ = index + 1;
  history_edits_ = chain.history_edits();
  // A replay could not overtake a pass that is too slow to play, so it waits for a pause.
  if (is_exact_ || !can_checkpoint || follows_lag || chain.plan()->is_loading()) {
    replayer_->cancel();
  } else {
    replayer_->request(chain, key, index);
  }
  return is_exact_;
}

void Seeker::skip(int64_t index) {
  if (index == next_) ++next_;
}

float Seeker::replay_progress() const { return replayer_->progress(); }

}  // namespace depthscope
