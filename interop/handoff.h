#pragma once

#include <functional>
#include <mutex>

#include "engine/delivery.h"
#include "render/image.h"
#include "render/queue.h"

namespace depthscope::interop {

// Images for one frame's wanted planes, and the way that pixels get into them. The two threads
// never call one slot at the same time.
class Slot {
 public:
  virtual ~Slot() = default;

  // Producer: starts `frame` on `backend`, which has `plan` loaded, so that each wanted plane will
  // end up in its image. Every submission that used the slot is complete, so images that no longer
  // fit the plan can be replaced here. It may be called again with nothing between.
  virtual void start(const std::shared_ptr<Backend>& backend, const Plan& plan,
                     const Frame& frame) = 0;
  // Producer, once the backend has finished.
  virtual void collect() = 0;

  // Drawing thread, outside a render pass, any number of times for one frame. Between the two the
  // images are in the GENERAL layout and ready for render::use::read.
  virtual void acquire(render::Submission& submission) = 0;
  virtual void release(render::Submission& submission) = 0;
  // For a plane that the last start()'s plan wants.
  [[nodiscard]] virtual const render::Image& image(PlaneId plane) const = 0;
};

// One camera's frame as the drawing thread gets it.
struct Delivery {
  std::shared_ptr<const Plan> plan;
  int64_t index = 0;
  int64_t stamp_ns = 0;
  std::optional<Pose> pose;  // rig to world
  bool is_exact = true;
  uint64_t serial = 0;  // counts moments from 1
  const Slot* slot = nullptr;
  bool sits_out = false;  // so this is its frame of an earlier moment

  // Null unless the plan wants that plane.
  [[nodiscard]] const render::Image* image(PlaneId plane) const;
};

// Hands a rig's moments, each of them whole, from an engine's thread to the drawing thread. The
// newest wins, neither side waits for the other's work, and only a change of plan allocates. When
// the engine throws, the moment before stays on show.
class Handoff final : public Receiver {
 public:
  using MakeSlot = std::function<std::unique_ptr<Slot>(size_t camera)>;

  // What a camera's slots share, such as semaphores, can be held by each through a shared pointer.
  Handoff(render::Queue& queue, size_t cameras, const MakeSlot& make_slot);
  // On the drawing thread, once the producer has stopped.
  ~Handoff() override { queue_.drain(); }
  Handoff(const Handoff&) = delete;
  Handoff& operator=(const Handoff&) = delete;

  void start(size_t camera, const std::shared_ptr<Backend>& backend, const Plan& plan,
             const Frame& frame) override;
  void collect(const depthscope::Delivery& delivery) override;

  // Drawing thread: each camera's newest frame, or null before its first. They stay valid until the
  // next call. Call release() after their last use, and then submit.
  std::span<const Delivery* const> acquire(render::Submission& submission);
  void release(render::Submission& submission);
  // Whether acquire() would give a moment that it has not given before.
  [[nodiscard]] bool has_news() const;

 private:
  struct Entry {
    std::unique_ptr<Slot> slot;
    Delivery delivery;
    uint64_t last_submission = 0;
  };
  struct Ring {
    // One for each frame in flight, one that waits to be drawn and one being filled.
    std::array<Entry, render::frames_in_flight + 2> entries;
    Entry *filling = nullptr, *waiting = nullptr, *shown = nullptr;
    bool sits_out = false;
  };

  Entry& idle_entry(Ring& ring);

  render::Queue& queue_;
  std::vector<Ring> rings_;             // for each camera
  std::vector<const Delivery*> shown_;  // the drawing thread's
  uint64_t moments_ = 0;
  mutable std::mutex mutex_;
  bool has_news_ = false;
};

}  // namespace depthscope::interop
