#pragma once

#include "core/backend.h"

namespace depthscope {

// All that the frames so far have left behind. It can be restored on any backend.
struct History {
  std::optional<FrameShape> shape;  // of the last frame; none before the first
  int64_t stamp_ns = 0;
  std::vector<StepHistory> steps;

  [[nodiscard]] size_t bytes() const;
};

// Runs a preset over one camera's frames. One thread uses it at a time.
class Engine {
 public:
  explicit Engine(std::shared_ptr<Backend> backend);

  // Takes effect with the next frame. History is kept.
  void configure(Preset preset, PlanRequest request);
  // Plans for frames of this shape, unless that is already done.
  const Plan& prepare(const FrameShape& shape);

  // Runs the next frame. History restarts when the frame says so, when its cameras differ from the
  // last one's, or when time has run backwards.
  void push(const Frame& frame);
  // push() without the run, for callers that start the backend themselves. They must do so before
  // staging another frame.
  void stage_next(const Frame& frame);
  // Readies the backend to run the last frame again, as after configure(), from the same history.
  void stage_again(const Frame& frame) { prepare(frame.shape()); }

  // A wanted plane of the last frame, in host memory, valid until the next. Throws Error.
  PlaneView read(std::string_view plane_name);

  // What the next frame will start from. The last frame cannot be run again afterwards.
  History save();
  void restore(const History& history);
  void reset() { restore({}); }

  [[nodiscard]] const Preset& preset() const { return preset_; }
  [[nodiscard]] const PlanRequest& request() const { return request_; }
  // Null before the first frame or prepare().
  [[nodiscard]] const std::shared_ptr<const Plan>& plan() const { return plan_; }
  // Counts the plans that changed what history means, and the times that it was lost.
  [[nodiscard]] uint64_t history_edits() const {
    return history_edits_ + (backend_->gpu_fault().empty() ? 0 : 1);
  }
  [[nodiscard]] Backend& backend() const { return *backend_; }

 private:
  void close_frame();

  std::shared_ptr<Backend> backend_;
  Preset preset_;
  PlanRequest request_;
  std::shared_ptr<const Plan> plan_;
  SceneLoader load_scene_;
  uint64_t history_edits_ = 0;
  bool needs_planning_ = true;
  bool frame_is_open_ = false;  // the last run's results are not yet history
  std::optional<FrameShape> last_shape_;
  int64_t last_stamp_ns_ = 0;
};

}  // namespace depthscope
