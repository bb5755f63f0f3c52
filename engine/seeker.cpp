#include "engine/seeker.h"

#include "engine/replayer.h"

namespace depthscope {

Seeker::Seeker(Engine& engine, std::shared_ptr<const Source> source, Options options)
    : engine_(engine),
      replayer_(std::make_unique<Replayer>(std::move(source), std::move(options))) {}

Seeker::~Seeker() = default;

bool Seeker::stage(const Frame& frame) {
  const uint64_t key = engine_.prepare(frame.shape()).history_key();
  const int64_t index = frame.index;
  const bool was_exact = key == 0 || (is_exact_ && history_edits_ == engine_.history_edits());
  Checkpoints& checkpoints = replayer_->checkpoints();
  is_exact_ = true;
  if (was_exact && index == staged_) {
    engine_.stage_again(frame);
  } else if (key == 0) {
    engine_.stage_next(frame);
  } else if (was_exact && index == next_) {
    if (index % Checkpoints::interval == 0 && checkpoints.nearest(key, index).index != index)
      checkpoints.add(key, index, engine_.save(), index);
    engine_.stage_next(frame);
  } else {
    const Checkpoint nearest = checkpoints.nearest(key, index);
    is_exact_ = nearest.index == index;
    // History from other settings is a better guess than none, as long as it is of this moment.
    const bool is_close = index == staged_ || index == next_;
    if (is_exact_ || !is_close) engine_.restore(*nearest.history);
    if (is_exact_ || index != staged_) engine_.stage_next(frame);
  }
  staged_ = index;
  next_ = index + 1;
  history_edits_ = engine_.history_edits();
  if (is_exact_) {
    replayer_->cancel();
  } else {
    replayer_->request(engine_, key, index);
  }
  return is_exact_;
}

void Seeker::skip(int64_t index) {
  if (index == next_) ++next_;
}

float Seeker::replay_progress() const { return replayer_->progress(); }

}  // namespace depthscope
