#include "interop/shared_handoff.h"

#include <algorithm>

#include "interop/host_handoff.h"
#include "interop/shared_objects.h"

namespace depthscope::interop {
namespace {

// What one handoff's slots have in common. Each direction has its own timeline, since signals from
// two sides could reach a single one out of order.
struct Link {
  Link(const render::Device& vulkan, int cuda_ordinal, std::shared_ptr<FallbackBackend> served)
      : device(vulkan), ordinal(cuda_ordinal), backend(std::move(served)) {}

  const render::Device& device;
  int ordinal;
  std::shared_ptr<FallbackBackend> backend;
  SharedTimeline filled{device, ordinal};  // CUDA signals the count of fills
  SharedTimeline drawn{device, ordinal};   // Vulkan signals each submission's serial
  uint64_t fills = 0;
};

class SharedSlot : public Slot {
 public:
  explicit SharedSlot(std::shared_ptr<Link> link) : link_(std::move(link)) {}
  ~SharedSlot() override { forget_surfaces(); }

  void fill(Backend& backend, const Plan& plan, const Frame& frame) override {
    if (&backend != link_->backend.get()) fail("a handoff was given another camera's backend");
    if (cuda::Backend* gpu = link_->backend->gpu()) {
      link_->backend->guarded([&] { fill_on_gpu(*gpu, plan, frame); });
      return;
    }
    planes_.clear();
    if (!after_move_) after_move_ = make_host_slot(link_->device);
    after_move_->fill(backend, plan, frame);
  }

  void acquire(render::Submission& submission) override {
    if (after_move_) return after_move_->acquire(submission);
    submission.wait(link_->filled.vulkan.handle(), filled_at_);
    for (const Plane& plane : planes_) plane.image->acquire(submission.commands());
  }

  void release(render::Submission& submission) override {
    if (after_move_) return after_move_->release(submission);
    for (const Plane& plane : planes_) plane.image->release(submission.commands());
    drawn_at_ = submission.serial();
    submission.signal(link_->drawn.vulkan.handle(), drawn_at_);
  }

  [[nodiscard]] const render::Image& image(PlaneId plane) const override {
    if (after_move_) return after_move_->image(plane);
    return std::ranges::find(planes_, plane, &Plane::id)->image->vulkan();
  }

 private:
  struct Plane {
    PlaneId id = no_plane;
    std::unique_ptr<SharedImage> image;
  };

  void fill_on_gpu(cuda::Backend& gpu, const Plan& plan, const Frame& frame) {
    fit_images(plan);
    targets_.clear();
    for (const Plane& plane : planes_) {
      if (plane.image->is_lent()) targets_.push_back({plane.id, plane.image->start_writing()});
    }
    if (drawn_at_ > 0) link_->drawn.cuda->wait(gpu.stream(), drawn_at_);
    gpu.run_into(frame, targets_);
    link_->filled.cuda->signal(gpu.stream(), link_->fills + 1);
    filled_at_ = ++link_->fills;
    // A kernel that faults never signals. Finding that out here, before the frame is on offer,
    // means that Vulkan never waits in vain, and that the window is not held up by a slow pass.
    gpu.finish();
    link_->filled.vulkan.wait(filled_at_);
    for (const Plane& plane : planes_) {
      if (!plane.image->is_lent()) plane.image->stage(gpu.read(plane.id));
    }
  }

  // Gives each wanted plane an image, keeping those that still fit.
  void fit_images(const Plan& plan) {
    auto next = planes_.begin();
    for (PlaneId id = 0; id < std::ssize(plan.planes); ++id) {
      const PlaneInfo& info = plan.planes[id];
      if (!info.is_wanted) continue;
      const auto fitting = std::find_if(next, planes_.end(), [&](const Plane& plane) {
        return plane.image->holds(info.kind, info.camera.size);
      });
      if (fitting != planes_.end()) {
        std::iter_swap(next, fitting);
      } else {
        next =
            planes_.insert(next, {id, std::make_unique<SharedImage>(link_->device, link_->ordinal,
                                                                    info.kind, info.camera.size)});
      }
      (next++)->id = id;
    }
    if (next == planes_.end()) return;
    forget_surfaces();
    planes_.erase(next, planes_.end());
  }

  void forget_surfaces() const {
    if (cuda::Backend* gpu = link_->backend->gpu()) gpu->forget_surfaces();
  }

  std::shared_ptr<Link> link_;
  std::vector<Plane> planes_;
  std::vector<cuda::SurfaceTarget> targets_;  // kept for its memory
  uint64_t filled_at_ = 0, drawn_at_ = 0;
  std::unique_ptr<Slot> after_move_;
};

bool is_in_larger_group(const render::Instance& instance, VkPhysicalDevice physical) {
  uint32_t count = 0;
  vkEnumeratePhysicalDeviceGroups(instance.handle(), &count, nullptr);
  std::vector<VkPhysicalDeviceGroupProperties> groups(
      count, {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GROUP_PROPERTIES});
  vkEnumeratePhysicalDeviceGroups(instance.handle(), &count, groups.data());
  return std::ranges::any_of(groups, [&](const VkPhysicalDeviceGroupProperties& group) {
    const std::span members(group.physicalDevices, group.physicalDeviceCount);
    return members.size() > 1 && std::ranges::count(members, physical) > 0;
  });
}

}  // namespace

std::string why_not_shared(const render::Instance& instance, const render::Device& device,
                           const cuda::Device& gpu) {
  const std::string& name = device.info().name;
  if (is_in_larger_group(instance, device.info().physical)) {
    return name + " is linked with another GPU";
  }
  for (const Kind kind : {Kind::color, Kind::depth, Kind::mask}) {
    if (!render::can_export(device, shared_image_spec(device, kind, {1, 1}))) {
      return fmt::format("{} cannot export {} images", name, kind_name(kind));
    }
  }
  if (!render::can_export_timelines(device)) return name + " cannot export timeline semaphores";
  if (!gpu.imports_timelines) return gpu.name + " cannot import timeline semaphores";
  return {};
}

std::unique_ptr<Handoff> make_shared_handoff(const render::Device& device, render::Queue& queue,
                                             const cuda::Device& gpu,
                                             std::shared_ptr<FallbackBackend> backend) {
  const auto link = std::make_shared<Link>(device, gpu.ordinal, std::move(backend));
  return std::make_unique<Handoff>(queue, [&] { return std::make_unique<SharedSlot>(link); });
}

}  // namespace depthscope::interop
