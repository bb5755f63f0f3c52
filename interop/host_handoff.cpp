#include "interop/host_handoff.h"

#include <algorithm>
#include <utility>

#include "render/transfer.h"

namespace depthscope::interop {
namespace {

class HostSlot : public Slot {
 public:
  explicit HostSlot(const render::Device& device) : device_(device) {}

  void start(const std::shared_ptr<Backend>& backend, const Plan& plan,
             const Frame& frame) override {
    backend->run(frame);
    planes_.resize(std::ranges::count(plan.planes, true, &PlaneInfo::is_wanted));
    auto next = planes_.begin();
    for (PlaneId id = 0; id < std::ssize(plan.planes); ++id) {
      if (!plan.planes[id].is_wanted) continue;
      next->id = id;
      (next++)->pixels = backend->take(id, Place::host);
    }
  }

  void collect() override {
    for (Plane& plane : planes_) {
      const Result pixels = std::exchange(plane.pixels, {});
      const render::ImageSpec spec = render::plane_image_spec(pixels.kind, pixels.size);
      if (plane.image.spec() != spec) plane.image = {device_, spec};
      stage_plane(device_, pixels, plane.staging);
      plane.image.set_host_copy(plane.staging.data());
    }
    needs_upload_ = true;
  }

  void acquire(render::Submission& submission) override {
    if (!std::exchange(needs_upload_, false)) return;
    for (const Plane& plane : planes_) upload(submission.commands(), plane.staging, plane.image);
  }

  void release(render::Submission& /*submission*/) override {}

  [[nodiscard]] const render::Image& image(PlaneId plane) const override {
    return std::ranges::find(planes_, plane, &Plane::id)->image;
  }

 private:
  struct Plane {
    PlaneId id = no_plane;
    Result pixels;  // between start() and collect()
    render::HostBuffer staging;
    render::Image image;
  };

  const render::Device& device_;
  std::vector<Plane> planes_;
  bool needs_upload_ = false;
};

}  // namespace

std::unique_ptr<Handoff> make_host_handoff(const render::Device& device, render::Queue& queue,
                                           size_t cameras) {
  return std::make_unique<Handoff>(queue, cameras,
                                   [&](size_t /*camera*/) { return make_host_slot(device); });
}

std::unique_ptr<Slot> make_host_slot(const render::Device& device) {
  return std::make_unique<HostSlot>(device);
}

}  // namespace depthscope::interop
