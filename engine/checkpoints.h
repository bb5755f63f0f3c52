#pragma once

#include <map>
#include <mutex>

#include "engine/camera_chain.h"

namespace depthscope {

// The history that leads to frame `index`.
struct Checkpoint {
  int64_t index = 0;
  std::shared_ptr<const History> history;
};

// Checkpoints by Plan::history_key, within a byte budget. Safe to use from several threads.
class Checkpoints {
 public:
  // Playing and replaying both leave one this often.
  static constexpr int64_t interval = 32;

  explicit Checkpoints(size_t budget_bytes) : budget_bytes_(budget_bytes) {}

  // Over the budget, other keys go first, and then this key's are thinned out, more the farther
  // they are from `focus`. The one at `focus` is kept whatever its size.
  void add(uint64_t key, int64_t index, History history, int64_t focus);
  // The last one at or before `index`. Frame 0 always has one.
  [[nodiscard]] Checkpoint nearest(uint64_t key, int64_t index) const;
  [[nodiscard]] size_t bytes() const;

 private:
  using Store = std::map<std::pair<uint64_t, int64_t>, std::shared_ptr<const History>>;

  Store::iterator least_useful(uint64_t key, int64_t focus);

  mutable std::mutex mutex_;
  Store store_;
  size_t budget_bytes_;
  size_t bytes_ = 0;
  std::shared_ptr<const History> start_ = std::make_shared<const History>();
};

}  // namespace depthscope
