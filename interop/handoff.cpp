#include "interop/handoff.h"

#include <algorithm>
#include <utility>

namespace depthscope::interop {

const render::Image* Delivery::image(PlaneId plane) const {
  return plane != no_plane && plan->planes[plane].is_wanted ? &slot->image(plane) : nullptr;
}

Handoff::Handoff(render::Queue& queue, size_t cameras, const MakeSlot& make_slot)
    : queue_(queue), rings_(cameras), shown_(cameras) {
  for (size_t camera = 0; camera < cameras; ++camera)
    for (Entry& entry : rings_[camera].entries) entry.slot = make_slot(camera);
}

// There is always one: Queue::begin has waited for all but frames_in_flight submissions, the last
// of which holds the slot on show. Taking the first leaves the others without images for longest.
Handoff::Entry& Handoff::idle_entry(Ring& ring) {
  const std::scoped_lock lock(mutex_);
  const uint64_t complete = queue_.progress().value();
  return *std::ranges::find_if(ring.entries, [&](const Entry& entry) {
    return &entry != ring.waiting && &entry != ring.shown && entry.last_submission <= complete;
  });
}

void Handoff::start(size_t camera, const std::shared_ptr<Backend>& backend, const Plan& plan,
                    const Frame& frame) {
  Ring& ring = rings_.at(camera);
  ring.filling = &idle_entry(ring);
  ring.filling->slot->start(backend, plan, frame);
}

void Handoff::collect(const depthscope::Delivery& delivery) {
  ++moments_;
  for (size_t camera = 0; camera < rings_.size(); ++camera) {
    const CameraResult& result = delivery[camera];
    if (!result) continue;
    Entry& entry = *rings_[camera].filling;
    entry.slot->collect();
    entry.delivery = {result.plan,     result.index, result.stamp_ns, result.pose,
                      result.is_exact, moments_,     entry.slot.get()};
  }
  const std::scoped_lock lock(mutex_);
  for (size_t camera = 0; camera < rings_.size(); ++camera) {
    Ring& ring = rings_[camera];
    ring.sits_out = !delivery[camera];
    if (!ring.sits_out) ring.waiting = ring.filling;
  }
  has_news_ = true;
}

std::span<const Delivery* const> Handoff::acquire(render::Submission& submission) {
  {
    const std::scoped_lock lock(mutex_);
    has_news_ = false;
    for (size_t camera = 0; camera < rings_.size(); ++camera) {
      Ring& ring = rings_[camera];
      if (ring.waiting) ring.shown = std::exchange(ring.waiting, nullptr);
      if (!ring.shown) continue;
      ring.shown->last_submission = submission.serial();
      ring.shown->delivery.sits_out = ring.sits_out;
      shown_[camera] = &ring.shown->delivery;
    }
  }
  for (const Ring& ring : rings_)
    if (ring.shown) ring.shown->slot->acquire(submission);
  return shown_;
}

void Handoff::release(render::Submission& submission) {
  for (const Ring& ring : rings_)
    if (ring.shown) ring.shown->slot->release(submission);
}

bool Handoff::has_news() const {
  const std::scoped_lock lock(mutex_);
  return has_news_;
}

}  // namespace depthscope::interop
