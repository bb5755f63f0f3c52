#include <map>

#include "cuda/backend.h"
#include "cuda/owned_surface.h"

namespace depthscope::cuda {
namespace {

class OwnedSurfaces final : public PlanSurfaces {
 public:
  OwnedSurfaces(Backend& backend, const Plan& plan) : backend_(backend) {
    for (PlaneId id = 0; id < std::ssize(plan.planes); ++id) {
      const PlaneInfo& plane = plan.planes[id];
      if (!plane.is_wanted) continue;
      const auto made = surfaces_.try_emplace(id, plane.kind, plane.camera.size).first;
      targets_.push_back({id, made->second.handle()});
    }
  }
  ~OwnedSurfaces() override { backend_.forget_surfaces(); }

  [[nodiscard]] std::span<const SurfaceTarget> targets() const override { return targets_; }
  [[nodiscard]] OwnedPlane read(PlaneId plane) const override {
    return surfaces_.at(plane).read(backend_.stream());
  }

 private:
  Backend& backend_;
  std::map<PlaneId, OwnedSurface> surfaces_;
  std::vector<SurfaceTarget> targets_;
};

}  // namespace

std::unique_ptr<PlanSurfaces> make_surfaces(Backend& backend, const Plan& plan) {
  return std::make_unique<OwnedSurfaces>(backend, plan);
}

}  // namespace depthscope::cuda
