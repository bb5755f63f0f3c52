#pragma once

#include "core/backend.h"
#include "engine/odometer.h"

namespace depthscope {

// All that the frames so far have left behind. It can be restored on any backend.
struct History {
  std::optional<FrameShape> shape;  // of the last frame; none before the first
  int64_t stamp_ns = 0;
  std::vector<StepHistory> steps;
  Odometer::State odometer;

  [[nodiscard]] size_t bytes() const;
};

// Whether history carries over between frames of these shapes. It does while a lens drifts, and
// while infrared or confidence comes and goes.
bool carries_history(const FrameShape& before, const FrameShape& after);

// One camera's plan and history within an Engine.
class CameraChain {
 public:
  explicit CameraChain(Loaders loaders) : loaders_(std::move(loaders)) {}

  // These take effect with the next frame. History is kept.
  void configure(Preset preset, PlanRequest request);
  void keep_history_only(bool history_only);
  void plan_again() { needs_planning_ = true; }
  // Plans for frames of this shape, unless that is already done. It leaves the backend alone.
  const Plan& prepare(const FrameShape& shape);
  const Plan& prepare(const Frame& frame);

  // The rest use the backend, so they belong in a Playhead or in Engine::recovering.

  // Readies the backend for the next frame, which must run before another is staged. History
  // restarts when the frame says so, when it does not carry over, or when time has run backwards.
  void stage_next(const Frame& frame);
  // Readies it to run the last frame again, as after configure(), from the same history.
  void stage_again(const Frame& frame);
  // What the next frame will start from. The last frame cannot be run again afterwards.
  History save();
  void restore(const History& history);
  void reset() { restore({}); }
  // All history is lost.
  void move_to(std::shared_ptr<Backend> backend);

  [[nodiscard]] const Preset& preset() const { return preset_; }
  [[nodiscard]] const PlanRequest& request() const { return request_; }
  // Null before the first frame or prepare().
  [[nodiscard]] const std::shared_ptr<const Plan>& plan() const { return plan_; }
  [[nodiscard]] const std::shared_ptr<Backend>& backend() const { return backend_; }
  // Whether the last frame staged can be read, or run again.
  [[nodiscard]] bool has_open_frame() const { return has_open_frame_; }
  // Whether that frame ran on an older one's image, so that going on from it would spoil history.
  [[nodiscard]] bool spoils_history() const {
    return has_open_frame_ && loaded_ && loaded_->history_can_lag() && backend_->lag() != Lag::none;
  }
  [[nodiscard]] uint64_t history_losses() const { return history_losses_; }
  // Counts those, and the plans that changed what history means.
  [[nodiscard]] uint64_t history_edits() const { return history_edits_ + history_losses_; }

 private:
  void load(const Plan& prepared);
  void close_frame();
  void follow(const Frame& frame, bool tracks);

  std::shared_ptr<Backend> backend_;
  Preset preset_;
  PlanRequest request_;
  Loaders loaders_;
  std::shared_ptr<const Plan> plan_, loaded_;
  uint64_t history_edits_ = 0, history_losses_ = 0;
  bool needs_planning_ = true;
  bool has_open_frame_ = false;
  std::optional<FrameShape> last_shape_;
  int64_t last_stamp_ns_ = 0;
  Odometer odometer_;
};

}  // namespace depthscope
