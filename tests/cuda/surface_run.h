#pragma once

#include <map>

#include "cuda/backend.h"
#include "tests/cuda/test_surface.h"
#include "tests/support/chain_cases.h"

namespace depthscope::cuda {

// As testing::run_case, but the pixels are those that reach a surface for each wanted plane.
inline std::vector<testing::NamedResult> run_case_to_surfaces(Backend& backend,
                                                              const testing::ChainCase& chain,
                                                              std::span<const Frame> frames) {
  const auto plan = std::make_shared<const Plan>(
      make_plan(chain.preset, frames.front().shape(), {chain.wanted()}));
  backend.load(plan);
  backend.restore_history({});
  std::map<PlaneId, TestSurface> surfaces;
  std::vector<SurfaceTarget> targets;
  for (const std::string& name : plan->request.wanted) {
    const PlaneId id = plan->find(name);
    const PlaneInfo& plane = plan->planes[id];
    const auto [surface, is_new] = surfaces.try_emplace(id, plane.kind, plane.camera.size);
    if (is_new) targets.push_back({id, surface->second.handle()});
  }
  std::vector<testing::NamedResult> results;
  for (const Frame& frame : frames) {
    backend.run_into(frame, targets);
    for (const std::string& name : plan->request.wanted) {
      results.push_back({fmt::format("{}: surface '{}' of frame {}", chain.name, name, frame.index),
                         surfaces.at(plan->find(name)).read(backend.stream())});
    }
    backend.advance();
  }
  backend.forget_surfaces();
  return results;
}

}  // namespace depthscope::cuda
