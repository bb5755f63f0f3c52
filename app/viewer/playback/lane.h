#pragma once

#include "app/viewer/playback/snapshot.h"
#include "app/viewer/playback/stream.h"
#include "engine/seeker.h"
#include "interop/screen_path.h"
#include "io/frame_cache.h"

namespace depthscope::viewer {

// One camera's way from its source to the drawing thread, with a history of its own. Make and
// destroy it on the drawing thread.
class Lane {
 public:
  Lane(const Stream& stream, size_t camera, interop::ScreenPath& path,
       const std::function<void()>& on_caught_up);

  // The player's thread. These throw Error, and the frame before then stays on show.
  void obey(std::shared_ptr<const Orders> orders);
  // Brings a recording to this frame.
  void go_to(int64_t index);
  // Takes a live source's next frame, if it is given one, and returns whether it was.
  bool follow(std::optional<Frame> next);
  // Runs the frame for its history alone.
  void run_unseen();
  void deliver(bool copies_all);
  // Whether deliver() would give something that it has not given.
  [[nodiscard]] bool is_stale() const { return is_stale_; }
  [[nodiscard]] const Frame& frame() const { return *frame_; }
  [[nodiscard]] Engine& engine() { return engine_; }

  // Any thread.
  [[nodiscard]] std::shared_ptr<const Snapshot> snapshot() const;
  [[nodiscard]] float replay_progress() const { return seeker_ ? seeker_->replay_progress() : 1; }
  [[nodiscard]] interop::Handoff& handoff() const { return *handoff_; }

 private:
  void stage(int64_t index);

  std::shared_ptr<Backend> backend_;
  std::unique_ptr<interop::Handoff> handoff_;
  Engine engine_;
  std::optional<FrameCache> cache_;
  std::optional<Seeker> seeker_;
  std::shared_ptr<const Orders> orders_;
  std::optional<Frame> frame_;
  bool is_exact_ = true, is_stale_ = false;
  mutable std::mutex mutex_;
  std::shared_ptr<Snapshot> snapshot_, spare_;
};

}  // namespace depthscope::viewer
