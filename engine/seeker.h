#pragma once

#include "engine/camera_chain.h"
#include "io/source.h"

namespace depthscope {

class Replayer;

// Lets a chain visit a recording's frames in any order, with any edits between, and never wait.
// Frame N's exact result is that of playing from frame 0. Where the history for it is not at hand,
// the chain gets an approximation at once, and a replay on another thread works out the real one.
class Seeker {
 public:
  struct Options {
    // The replay's own backend, made on its thread.
    BackendMaker make_backend;
    // Called from the replay's thread when staging the last frame again would now be exact.
    std::function<void()> on_caught_up;
    size_t checkpoint_budget_bytes = size_t{96} << 20;
  };

  Seeker(std::shared_ptr<const Source> source, Options options);
  ~Seeker();

  // Readies `chain`, which is the same each time, for `frame`. Staging a frame
  // twice advances history once. Returns whether the result will be exact.
  bool stage(CameraChain& chain, const Frame& frame);
  // Steps over a frame that cannot be decoded. It leaves history as it was.
  void skip(int64_t index);
  // From 0 to 1, while the last frame staged is not exact. Safe from any thread.
  [[nodiscard]] float replay_progress() const;

 private:
  std::unique_ptr<Replayer> replayer_;
  int64_t staged_ = -1;  // the frame that the chain can run again
  int64_t next_ = 0;     // the frame that its history leads to
  uint64_t history_edits_ = 0;
  bool is_exact_ = false;
};

}  // namespace depthscope
