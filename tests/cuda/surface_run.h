#pragma once

#include <map>

#include "cuda/backend.h"
#include "tests/cuda/test_surface.h"
#include "tests/support/chain_cases.h"

namespace depthscope::cuda {

// Loads a plan, with no history, and holds a surface for each of its wanted planes.
class PlanSurfaces {
 public:
  PlanSurfaces(Backend& backend, std::shared_ptr<const Plan> plan)
      : backend_(backend), plan_(std::move(plan)) {
    backend.load(plan_);
    backend.restore_history({});
    for (const std::string& name : plan_->request.wanted) {
      const PlaneId id = plan_->find(name);
      const PlaneInfo& plane = plan_->planes[id];
      const auto [surface, is_new] = surfaces_.try_emplace(id, plane.kind, plane.camera.size);
      if (is_new) targets_.push_back({id, surface->second.handle()});
    }
  }
  ~PlanSurfaces() { backend_.forget_surfaces(); }

  [[nodiscard]] std::span<const SurfaceTarget> targets() const { return targets_; }
  [[nodiscard]] OwnedPlane read(const std::string& name) const {
    return surfaces_.at(plan_->find(name)).read(backend_.stream());
  }

 private:
  Backend& backend_;
  std::shared_ptr<const Plan> plan_;
  std::map<PlaneId, TestSurface> surfaces_;
  std::vector<SurfaceTarget> targets_;
};

// As testing::run_case, but the pixels are those that reach a surface for each wanted plane.
inline std::vector<testing::NamedResult> run_case_to_surfaces(Backend& backend,
                                                              const testing::ChainCase& chain,
                                                              std::span<const Frame> frames) {
  const PlanRequest request{chain.wanted()};
  const PlanSurfaces surfaces(backend, std::make_shared<const Plan>(make_plan(
                                           chain.preset, frames.front().shape(), request)));
  std::vector<testing::NamedResult> results;
  for (const Frame& frame : frames) {
    backend.run_into(frame, surfaces.targets());
    for (const std::string& name : request.wanted) {
      results.push_back({fmt::format("{}: surface '{}' of frame {}", chain.name, name, frame.index),
                         surfaces.read(name)});
    }
    backend.advance();
  }
  return results;
}

}  // namespace depthscope::cuda
