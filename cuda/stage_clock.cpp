#include "cuda/stage_clock.h"

namespace depthscope::cuda {

std::span<const Event> StageClock::start(int slot, std::span<const Stage> stages) {
  Run& run = runs_[slot];
  while (run.marks.size() <= stages.size()) run.marks.push_back(make_event(cudaEventDefault));
  run.is_unread = true;
  latest_slot_ = slot;
  return std::span(run.marks).first(stages.size() + 1);
}

void StageClock::collect(const Uploader& uploader, std::span<const Stage> stages) {
  for (int later = 1; later <= Uploader::slot_count; ++later) {
    const int slot = (latest_slot_ + later) % Uploader::slot_count;
    Run& run = runs_[slot];
    if (!run.is_unread) continue;
    if (!uploader.is_consumed(slot)) return;
    run.is_unread = false;
    times_.clear();
    for (size_t stage = 0; stage < stages.size(); ++stage) {
      float ms = 0;
      check(cudaEventElapsedTime(&ms, run.marks[stage].get(), run.marks[stage + 1].get()),
            "time a pass");
      times_.push_back({stages[stage].first_step, stages[stage].step_count, ms});
    }
  }
}

void StageClock::reset() {
  for (Run& run : runs_) run.is_unread = false;
  times_.clear();
}

}  // namespace depthscope::cuda
