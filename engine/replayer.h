#pragma once

#include <atomic>
#include <condition_variable>
#include <thread>

#include "engine/checkpoints.h"
#include "engine/seeker.h"

namespace depthscope {

// Works out checkpoints on a thread of its own, by running the stateful passes and their inputs.
class Replayer {
 public:
  Replayer(std::shared_ptr<const Source> source, Seeker::Options options);

  // Asks for the checkpoint of `target` under `chain`'s settings, in place of any earlier request.
  // Throws what stopped the last replay, if something did.
  void request(const CameraChain& chain, uint64_t key, int64_t target);
  void cancel();
  [[nodiscard]] float progress() const { return progress_; }
  [[nodiscard]] Checkpoints& checkpoints() { return checkpoints_; }

 private:
  struct Settings {
    uint64_t key;
    Preset preset;
    PlanRequest request;
  };
  struct Job {
    std::shared_ptr<const Settings> settings;  // null when there is nothing to do
    int64_t target = 0;
    uint64_t number = 0;
  };
  class Rerun;

  void work(const std::stop_token& stop);
  // Returns false when the job is done.
  bool step(const Job& job, Rerun& replay);

  std::shared_ptr<const Source> source_;
  Seeker::Options options_;
  Checkpoints checkpoints_;
  std::atomic<float> progress_ = 0;
  uint64_t announced_ = 0;  // the last job that on_caught_up was called for
  std::mutex mutex_;
  std::condition_variable_any changed_;
  Job job_;
  std::exception_ptr failure_;
  std::jthread thread_;  // last, so that it stops before the rest goes
};

}  // namespace depthscope
