#pragma once

#include "cuda/uploader.h"

namespace depthscope::cuda {

// Times stages by events inside the graph. Each upload slot has its own, so that one frame's can
// be read while the next runs.
class StageClock {
 public:
  // The events for a run of `stages` in `slot`, which is about to start.
  std::span<const Event> start(int slot, std::span<const Stage> stages);
  // Reads the runs that have finished. Never waits.
  void collect(const Uploader& uploader, std::span<const Stage> stages);
  void reset();

  [[nodiscard]] std::span<const StageTime> times() const { return times_; }

 private:
  struct Run {
    std::vector<Event> marks;
    bool is_unread = false;
  };

  std::array<Run, Uploader::slot_count> runs_;
  int latest_slot_ = 0;
  std::vector<StageTime> times_;
};

}  // namespace depthscope::cuda
