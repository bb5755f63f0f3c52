#include "interop/handoff.h"

#include <algorithm>

namespace depthscope::interop {

const render::Image* Delivery::image(PlaneId plane) const {
  return plane != no_plane && plan->planes[plane].is_wanted ? &slot->image(plane) : nullptr;
}

Handoff::Handoff(render::Queue& queue, const MakeSlot& make_slot) : queue_(queue) {
  for (Entry& entry : entries_) entry.slot = make_slot();
}

// There is always one: Queue::begin has waited for all but frames_in_flight submissions, the last
// of which holds the slot on show. Taking the first leaves the others without images for longest.
Handoff::Entry& Handoff::idle_entry() {
  const std::scoped_lock lock(mutex_);
  const uint64_t complete = queue_.progress().value();
  return *std::ranges::find_if(entries_, [&](const Entry& entry) {
    return &entry != waiting_ && &entry != shown_ && entry.last_submission <= complete;
  });
}

void Handoff::run(Backend& backend, std::shared_ptr<const Plan> plan, const Frame& frame,
                  bool is_exact) {
  Entry& entry = idle_entry();
  entry.slot->fill(backend, *plan, frame);
  entry.delivery = {std::move(plan), frame.index,   frame.stamp_ns(), frame.pose,
                    is_exact,        ++deliveries_, entry.slot.get()};
  const std::scoped_lock lock(mutex_);
  waiting_ = &entry;
}

const Delivery* Handoff::acquire(render::Submission& submission) {
  {
    const std::scoped_lock lock(mutex_);
    if (waiting_) shown_ = std::exchange(waiting_, nullptr);
    if (!shown_) return nullptr;
    shown_->last_submission = submission.serial();
  }
  shown_->slot->acquire(submission);
  return &shown_->delivery;
}

void Handoff::release(render::Submission& submission) {
  if (shown_) shown_->slot->release(submission);
}

bool Handoff::has_news() const {
  const std::scoped_lock lock(mutex_);
  return waiting_ != nullptr;
}

}  // namespace depthscope::interop
