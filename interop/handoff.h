#pragma once

#include <functional>
#include <mutex>

#include "core/backend.h"
#include "render/image.h"
#include "render/queue.h"

namespace depthscope::interop {

// Images for one frame's wanted planes, and the way that pixels get into them. The two threads
// never call one slot at the same time.
class Slot {
 public:
  virtual ~Slot() = default;

  // Producer: runs `frame` on `backend`, which has `plan` loaded, so that each wanted plane ends up
  // in its image. Every submission that used the slot is complete, so images that no longer fit
  // the plan can be replaced here. It may be called again with no acquire() between.
  virtual void fill(Backend& backend, const Plan& plan, const Frame& frame) = 0;

  // Drawing thread, outside a render pass, any number of times for one fill(). Between the two the
  // images are in the GENERAL layout and ready for render::use::read.
  virtual void acquire(render::Submission& submission) = 0;
  virtual void release(render::Submission& submission) = 0;
  // For a plane that the last fill()'s plan wants.
  [[nodiscard]] virtual const render::Image& image(PlaneId plane) const = 0;
};

// One frame as the drawing thread gets it.
struct Delivery {
  std::shared_ptr<const Plan> plan;
  int64_t index = 0;
  int64_t stamp_ns = 0;
  std::optional<Pose> pose;  // rig to world
  bool is_exact = true;
  uint64_t serial = 0;  // counts deliveries from 1
  const Slot* slot = nullptr;

  // Null unless the plan wants that plane.
  [[nodiscard]] const render::Image* image(PlaneId plane) const;
};

// Hands one camera's frames from a producer thread to the drawing thread. The newest frame wins,
// neither side waits for the other's work, and only a change of plan allocates.
class Handoff {
 public:
  using MakeSlot = std::function<std::unique_ptr<Slot>()>;

  // What slots share, such as semaphores, can be held by each through a shared pointer.
  Handoff(render::Queue& queue, const MakeSlot& make_slot);
  // On the drawing thread, once the producer has stopped.
  ~Handoff() { queue_.drain(); }
  Handoff(const Handoff&) = delete;
  Handoff& operator=(const Handoff&) = delete;

  // Producer: takes the place of Backend::run for a frame that the engine has staged. When it
  // throws, the frame before stays on show.
  void run(Backend& backend, std::shared_ptr<const Plan> plan, const Frame& frame,
           bool is_exact = true);

  // Drawing thread: the newest frame, or null before the first. It stays valid until the next call.
  // Call release() after its last use, and then submit.
  const Delivery* acquire(render::Submission& submission);
  void release(render::Submission& submission);
  // Whether acquire() would give a frame that it has not given before.
  [[nodiscard]] bool has_news() const;

 private:
  struct Entry {
    std::unique_ptr<Slot> slot;
    Delivery delivery;
    uint64_t last_submission = 0;
  };

  Entry& idle_entry();

  render::Queue& queue_;
  // One for each frame in flight, one that waits to be drawn and one being filled.
  std::array<Entry, render::frames_in_flight + 2> entries_;
  uint64_t deliveries_ = 0;
  mutable std::mutex mutex_;
  Entry* waiting_ = nullptr;
  Entry* shown_ = nullptr;
};

}  // namespace depthscope::interop
