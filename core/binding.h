#pragma once

#include <map>

#include "core/backend.h"
#include "core/buffer_pool.h"
#include "core/call.h"
#include "core/schedule.h"

namespace depthscope {

// Where a backend keeps its planes. Operations take effect in order with the backend's kernels.
class Memory {
 public:
  virtual ~Memory() = default;
  // Zeroed and 256-byte aligned. Released when the last pointer goes.
  virtual std::shared_ptr<std::byte> allocate(size_t bytes) = 0;
  virtual void clear(void* memory, size_t bytes) = 0;
  // Both are done with the host's side when they return.
  virtual void upload(const PlaneView& host, const PlaneView& to) = 0;
  virtual void download(const PlaneView& from, const PlaneView& host) = 0;
};

// A plan's buffers, tables and history in one backend's memory, its objects, and the calls that
// point at them.
class Binding {
 public:
  explicit Binding(Memory& memory);

  // Reuses the buffers, tables and history that still fit. The backend must be idle.
  void load(std::shared_ptr<const Plan> plan, std::span<const StepTypes> kernels);

  [[nodiscard]] const Plan& plan() const { return *plan_; }
  [[nodiscard]] std::span<const Stage> stages() const { return schedule_.stages; }
  // One for each step. The backend fills in `raw`, `motion` and `surface`.
  [[nodiscard]] std::span<Call> calls() { return calls_[parity_]; }
  [[nodiscard]] Calls calls(const Stage& stage) const {
    return Calls(calls_[parity_]).subspan(stage.first_step, stage.step_count);
  }
  // History has two sides that swap on advance(), so there are two sets of calls.
  [[nodiscard]] int parity() const { return parity_; }
  // Throws Error unless the plane is wanted.
  [[nodiscard]] Result wanted_plane(PlaneId plane) const;
  // Before a run, for a backend that hands those out: replaces each buffer that the run would write
  // to and a caller still holds.
  void replace_lent_buffers();
  // `on_host` is the step's call, with its inputs in host memory. Throws Error.
  RawView run_object(int step, const Call& on_host, const Pace& pace);
  [[nodiscard]] Lag lag() const;

  void advance();
  [[nodiscard]] std::vector<StepHistory> save_history() const;
  void restore_history(const std::vector<StepHistory>& history);

 private:
  struct History {
    std::vector<Kind> kinds;
    Camera camera;
    std::array<std::vector<Allocation>, 2> sides;
  };
  struct Object {
    uint64_t key = 0;
    Camera camera;
    std::unique_ptr<StageObject> object;
  };

  void place_buffers();
  void place_tables();
  void place_history();
  void place_objects();
  void replace_lent(int history_side);
  void bind(int parity);

  Memory& memory_;
  std::shared_ptr<const Plan> plan_;
  Schedule schedule_;
  std::vector<Allocation> buffers_;
  std::map<uint64_t, Allocation> tables_;  // by key
  std::map<uint64_t, History> history_;    // by entry id
  std::map<uint64_t, Object> objects_;     // by entry id
  BufferPool spares_;
  std::vector<PlaneView> planes_;  // kept for its memory
  std::array<std::vector<Call>, 2> calls_;
  int parity_ = 0;
};

// The image of `frame` that a step ingests, or null for a step that is a pass.
inline const RawView* ingested_image(const Step& step, const Frame& frame) {
  return step.stream < 0 ? nullptr : &frame.streams[step.stream].pixels;
}

}  // namespace depthscope
