#pragma once

#include "checks/chain_cases.h"
#include "cuda/backend.h"

namespace depthscope {

// As run_case, but the pixels are those that reach a surface for each wanted plane.
inline std::vector<NamedResult> run_case_to_surfaces(cuda::Backend& backend, const ChainCase& chain,
                                                     std::span<const Frame> frames) {
  const auto plan = std::make_shared<const Plan>(chain.plan(frames.front().shape()));
  backend.load(plan);
  backend.restore_history({});
  const auto surfaces = cuda::make_surfaces(backend, *plan);
  std::vector<NamedResult> results;
  for (const Frame& frame : frames) {
    backend.set_motion(case_motion(frames, frame));
    backend.run_into(frame, surfaces->targets());
    for (const std::string& name : plan->request.wanted) {
      results.push_back({fmt::format("{}: surface '{}' of frame {}", chain.name, name, frame.index),
                         surfaces->read(plan->find(name))});
    }
    backend.advance();
  }
  return results;
}

}  // namespace depthscope
