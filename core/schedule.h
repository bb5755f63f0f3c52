#pragma once

#include "core/kernel_table.h"
#include "core/plan.h"

namespace depthscope {

// Steps that one kernel runs.
struct Stage {
  int first_step = 0;
  int step_count = 1;
  int kernel = 0;  // a position in the KernelTable

  [[nodiscard]] std::span<const Step> steps(const Plan& plan) const {
    return std::span(plan.steps).subspan(first_step, step_count);
  }
};

// A plan fitted to one backend's kernels.
struct Schedule {
  std::vector<Stage> stages;
  // For each plane, a position in `buffer_bytes`. -1 for a plane that is not computed, lives in a
  // step's history, or never leaves a fusion. Planes share a buffer when their lives do not meet.
  std::vector<int> buffer_of_plane;
  std::vector<size_t> buffer_bytes;
};

// Takes the longest fusion at each step. Throws Error when a step has no kernel.
Schedule make_schedule(const Plan& plan, std::span<const StepTypes> kernels);

}  // namespace depthscope
