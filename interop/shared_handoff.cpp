#include "interop/shared_handoff.h"

#include <algorithm>
#include <utility>

#include "cuda/backend.h"
#include "interop/host_handoff.h"
#include "interop/shared_objects.h"

namespace depthscope::interop {
namespace {

// What one camera's slots have in common. Each direction has its own timeline, since signals from
// two sides could reach a single one out of order.
struct Link {
  const render::Device& device;
  int ordinal;
  // Made with the first frame, where the engine recovers from a failure.
  std::optional<SharedTimeline> filled;  // CUDA signals the count of fills
  std::optional<SharedTimeline> drawn;   // Vulkan signals each submission's serial
  uint64_t fills = 0;
};

class SharedSlot : public Slot {
 public:
  explicit SharedSlot(std::shared_ptr<Link> link) : link_(std::move(link)) {}
  ~SharedSlot() override { forget_surfaces(); }

  void start(const std::shared_ptr<Backend>& backend, const Plan& plan,
             const Frame& frame) override {
    if (const auto gpu = std::dynamic_pointer_cast<cuda::Backend>(backend)) {
      gpu_ = gpu;
      return start_on_gpu(*gpu, plan, frame);
    }
    planes_.clear();
    if (!after_move_) after_move_ = make_host_slot(link_->device);
    after_move_->start(backend, plan, frame);
  }

  // A kernel that faults never signals. The engine finds that out before the frame is on offer, so
  // Vulkan never waits in vain, and the window is not held up by a slow pass.
  void collect() override {
    if (after_move_) return after_move_->collect();
    link_->filled->vulkan.wait(filled_at_);
    for (Plane& plane : planes_)
      if (plane.first_pixels) plane.image->stage(std::exchange(plane.first_pixels, {}));
  }

  void acquire(render::Submission& submission) override {
    if (after_move_) return after_move_->acquire(submission);
    submission.wait(link_->filled->vulkan.handle(), filled_at_);
    for (const Plane& plane : planes_) plane.image->acquire(submission.commands());
  }

  void release(render::Submission& submission) override {
    if (after_move_) return after_move_->release(submission);
    for (const Plane& plane : planes_) plane.image->release(submission.commands());
    drawn_at_ = submission.serial();
    submission.signal(link_->drawn->vulkan.handle(), drawn_at_);
  }

  [[nodiscard]] const render::Image& image(PlaneId plane) const override {
    if (after_move_) return after_move_->image(plane);
    return std::ranges::find(planes_, plane, &Plane::id)->image->vulkan();
  }

 private:
  struct Plane {
    PlaneId id = no_plane;
    std::unique_ptr<SharedImage> image;
    Result first_pixels;  // between start() and collect(), until the image is lent
  };

  void start_on_gpu(cuda::Backend& gpu, const Plan& plan, const Frame& frame) {
    for (std::optional<SharedTimeline>* timeline : {&link_->filled, &link_->drawn})
      if (!*timeline) timeline->emplace(link_->device, link_->ordinal);
    fit_images(plan);
    targets_.clear();
    for (const Plane& plane : planes_) {
      if (plane.image->is_lent()) targets_.push_back({plane.id, plane.image->start_writing()});
    }
    if (drawn_at_ > 0) link_->drawn->cuda->wait(gpu.stream(), drawn_at_);
    gpu.run_into(frame, targets_);
    link_->filled->cuda->signal(gpu.stream(), link_->fills + 1);
    filled_at_ = ++link_->fills;
    for (Plane& plane : planes_) {
      if (!plane.image->is_lent()) plane.first_pixels = gpu.take(plane.id, Place::host);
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
    if (const auto gpu = gpu_.lock()) gpu->forget_surfaces();
  }

  std::shared_ptr<Link> link_;
  std::weak_ptr<cuda::Backend> gpu_;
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
                                             const cuda::Device& gpu, size_t cameras) {
  std::vector<std::shared_ptr<Link>> links(cameras);
  for (auto& link : links) link = std::make_shared<Link>(device, gpu.ordinal);
  return std::make_unique<Handoff>(
      queue, cameras, [&](size_t camera) { return std::make_unique<SharedSlot>(links[camera]); });
}

}  // namespace depthscope::interop
