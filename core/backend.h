#pragma once

#include "core/error.h"
#include "core/owned_plane.h"
#include "core/plan.h"
#include "core/result.h"

namespace depthscope {

// What one stateful step remembers. The bytes mean the same to every backend.
struct StepHistory {
  uint64_t fingerprint = 0;
  std::vector<OwnedPlane> planes;
  std::vector<std::byte> object;
};

// The time that one kernel took, which covers several steps when they are fused.
struct StageTime {
  int first_step = 0;
  int step_count = 1;
  float ms = 0;
};

// Runs plans. One thread uses a backend at a time. Once a plan has run a few times, run() and
// take() allocate nothing. Failures throw Error.
class Backend {
 public:
  virtual ~Backend() = default;

  [[nodiscard]] virtual std::string name() const = 0;  // "cpu" or "cuda"
  [[nodiscard]] virtual std::string device() const = 0;

  // A stateful step keeps its history when the last plan had its entry with the same planes.
  virtual void load(std::shared_ptr<const Plan> plan) = 0;
  // For the runs from now on.
  void set_motion(const Motion& motion) { motion_ = motion; }
  [[nodiscard]] const Motion& motion() const { return motion_; }
  void set_pace(const Pace& pace) { pace_ = pace; }
  [[nodiscard]] const Pace& pace() const { return pace_; }
  // Starts on a frame of the plan's shape. The frame is not needed after the call. Running again
  // without advance() starts from the same history.
  virtual void run(const Frame& frame) = 0;
  // The furthest along of the last run's objects that lag.
  [[nodiscard]] virtual Lag lag() const { return Lag::none; }
  // Waits for all that was started.
  virtual void finish() = 0;
  // A wanted plane of the last run, whose pixels are there after finish(). Only a backend on a GPU
  // can leave it on the device.
  virtual Result take(PlaneId plane, Place place) = 0;
  Result read(PlaneId plane) {
    Result result = take(plane, Place::host);
    finish();
    return result;
  }

  // Makes what the last run left the history that the next one starts from.
  virtual void advance() = 0;
  // The history that the next run starts from.
  virtual std::vector<StepHistory> save_history() = 0;
  // Steps that `history` has no entry for start afresh, so an empty one resets all.
  virtual void restore_history(const std::vector<StepHistory>& history) = 0;

  // Asks for stage_times(). It may cost a little speed.
  virtual void measure_stages(bool enabled) = 0;
  // Of the latest finished run; never waits.
  virtual std::span<const StageTime> stage_times() = 0;

 private:
  Motion motion_;
  Pace pace_;
};

// Gives a new backend each time, all of one kind. Any thread may call it.
using BackendMaker = std::function<std::shared_ptr<Backend>()>;

}  // namespace depthscope
