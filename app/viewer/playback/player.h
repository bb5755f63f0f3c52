#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <thread>

#include "app/viewer/playback/broadcast.h"
#include "app/viewer/playback/snapshot.h"
#include "app/viewer/playback/stream.h"
#include "engine/engine.h"
#include "engine/seeking_playhead.h"
#include "interop/screen_path.h"

namespace depthscope::viewer {

struct Transport {
  bool is_playing = true;
  bool loops = true;
  float speed = 1;
  int64_t first = 0, end = 0;  // the frames that are played
  bool operator==(const Transport&) const = default;
};

// Runs a stream through the chain on a thread of its own, so that the window never waits. It sleeps
// while paused. Make and destroy it on the drawing thread.
class Player {
 public:
  struct Status {
    Transport transport;
    int64_t position = 0;        // the frame on show, or on its way there
    bool is_busy = true;         // what was last asked for has not been delivered
    std::string problem;         // with that frame
    std::vector<bool> sits_out;  // for each camera
    // The frames so far at which tracking was lost; null for none.
    std::shared_ptr<const std::set<int64_t>> lost;
    std::string gpu_fault;  // why the passes have moved to the CPU, if they have
  };

  // `wake` is called from other threads when there is something new to show.
  Player(std::shared_ptr<Stream> stream, interop::ScreenPath& path, std::function<void()> wake);
  ~Player();
  Player(const Player&) = delete;
  Player& operator=(const Player&) = delete;

  // Nothing runs before the first.
  void order(Orders orders);
  void steer(Transport transport);
  void seek(int64_t frame);

  // Saves these planes of a live camera's frames, as they are filtered. Throws Error.
  void start_recording(size_t camera, const SinkOptions& options, std::vector<std::string> planes);
  // Waits for the file to be complete.
  RecordingStatus stop_recording();
  [[nodiscard]] RecordingStatus recording() const;

  [[nodiscard]] Status status() const;
  // Each camera's last frame; null before its first.
  [[nodiscard]] std::vector<std::shared_ptr<const Snapshot>> snapshots() const;
  [[nodiscard]] float replay_progress(size_t camera) const {
    return playhead_ ? playhead_->replay_progress(camera) : 1;
  }
  [[nodiscard]] interop::Handoff& handoff() const { return *handoff_; }

 private:
  using Clock = std::chrono::steady_clock;
  struct Recorder;

  void work(const std::stop_token& stop);
  void advance();
  [[nodiscard]] Clock::duration time_on_show(int64_t frame) const;
  // Returns whether they are new.
  bool obey(const std::shared_ptr<const Orders>& orders);
  void show_recorded(Status& status, bool is_late);
  void show_live(Status& status, bool has_new_orders);
  void publish(Status& status);
  void record_filtered();
  // Asks for the frame to be shown again.
  void nudge();

  std::shared_ptr<Stream> stream_;
  std::function<void()> wake_;
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::shared_ptr<const Orders> orders_;
  Status status_;
  bool is_asked_ = false, has_jumped_ = true;
  Clock::time_point due_;  // of the next frame
  mutable std::mutex recorder_mutex_;
  std::unique_ptr<Recorder> recorder_;
  RecordingStatus recording_;  // under mutex_, which is never held for long
  std::vector<std::shared_ptr<const Snapshot>> snapshots_;  // under mutex_ too
  std::unique_ptr<interop::Handoff> handoff_;
  std::atomic<bool> has_live_moment_ = false;
  // The rest is the player's thread's.
  Engine engine_;
  std::optional<SeekingPlayhead> playhead_;  // for recordings
  std::shared_ptr<const Orders> obeyed_;
  Broadcast broadcast_;
  std::jthread thread_;  // last, so that it stops before the rest goes
};

}  // namespace depthscope::viewer
