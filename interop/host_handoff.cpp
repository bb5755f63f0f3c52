#include "interop/host_handoff.h"

#include <algorithm>

#include "render/transfer.h"

namespace depthscope::interop {
namespace {

class HostSlot : public Slot {
 public:
  explicit HostSlot(const render::Device& device) : device_(device) {}

  void fill(Backend& backend, const Plan& plan, const Frame& frame) override {
    backend.run(frame);
    size_t count = 0;
    for (PlaneId id = 0; id < std::ssize(plan.planes); ++id) {
      if (!plan.planes[id].is_wanted) continue;
      if (count == planes_.size()) planes_.emplace_back();
      stage(id, backend.read(id), planes_[count++]);
    }
    planes_.resize(count);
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
    render::HostBuffer staging;
    render::Image image;
  };

  void stage(PlaneId id, const PlaneView& pixels, Plane& plane) const {
    const render::ImageSpec spec = render::plane_image_spec(pixels.kind, pixels.size);
    if (plane.image.spec() != spec) plane.image = {device_, spec};
    plane.id = id;
    stage_plane(device_, pixels, plane.staging);
    plane.image.set_host_copy(plane.staging.data());
  }

  const render::Device& device_;
  std::vector<Plane> planes_;
  bool needs_upload_ = false;
};

}  // namespace

std::unique_ptr<Handoff> make_host_handoff(const render::Device& device, render::Queue& queue) {
  return std::make_unique<Handoff>(queue, [&] { return make_host_slot(device); });
}

std::unique_ptr<Slot> make_host_slot(const render::Device& device) {
  return std::make_unique<HostSlot>(device);
}

}  // namespace depthscope::interop
