#include "core/schedule.h"

#include <algorithm>

#include "core/error.h"

namespace depthscope {
namespace {

bool fits(const StepTypes& types, std::span<const Step> steps) {
  if (types.size() > steps.size()) return false;
  for (size_t i = 0; i < types.size(); ++i) {
    if (steps[i].type != types[i]) return false;
    // Following needs all of its input before it starts.
    if (i > 0 && steps[i].follows_camera) return false;
    if (i > 0 && steps[i].inputs.front() != steps[i - 1].output) return false;
  }
  return true;
}

std::vector<Stage> choose_stages(const Plan& plan, std::span<const StepTypes> kernels) {
  std::vector<Stage> stages;
  for (int first = 0; first < std::ssize(plan.steps); first += stages.back().step_count) {
    Stage best{first, 0};
    for (int kernel = 0; kernel < std::ssize(kernels); ++kernel) {
      const int length = static_cast<int>(kernels[kernel].size());
      if (length > best.step_count && (plan.request.fuse || length == 1) &&
          fits(kernels[kernel], std::span(plan.steps).subspan(first)))
        best = {first, length, kernel};
    }
    if (best.step_count == 0) fail("this backend has no kernel for {}", plan.steps[first].type);
    stages.push_back(best);
  }
  return stages;
}

// For each plane, the last stage that reads it; past the end for a wanted one.
std::vector<size_t> last_readers(const Plan& plan, const std::vector<Stage>& stages) {
  std::vector<size_t> last(plan.planes.size());
  for (size_t stage = 0; stage < stages.size(); ++stage)
    for (const Step& step : stages[stage].steps(plan))
      for (const PlaneId input : step.inputs)
        if (input != no_plane) last[input] = stage;
  for (size_t plane = 0; plane < last.size(); ++plane)
    if (plan.planes[plane].is_wanted) last[plane] = stages.size();
  return last;
}

}  // namespace

Schedule make_schedule(const Plan& plan, std::span<const StepTypes> kernels) {
  Schedule schedule{choose_stages(plan, kernels), std::vector(plan.planes.size(), -1)};
  const std::vector<size_t> last_reader = last_readers(plan, schedule.stages);
  std::vector<size_t> busy_until;  // for each buffer
  for (size_t stage = 0; stage < schedule.stages.size(); ++stage) {
    const auto steps = schedule.stages[stage].steps(plan);
    for (const Step& step : steps) {
      const bool stays_inside = &step != &steps.back() && last_reader[step.output] == stage;
      if (step.output_is_history || stays_inside) continue;
      const PlaneInfo& plane = plan.planes[step.output];
      const size_t bytes =
          padded_pitch(plane.kind, plane.camera.size) * row_count(plane.kind, plane.camera.size);
      size_t buffer = 0;
      while (buffer < busy_until.size() &&
             (busy_until[buffer] >= stage || schedule.buffer_bytes[buffer] != bytes))
        ++buffer;
      if (buffer == busy_until.size()) {
        schedule.buffer_bytes.push_back(bytes);
        busy_until.push_back(0);
      }
      busy_until[buffer] = std::max(stage, last_reader[step.output]);
      schedule.buffer_of_plane[step.output] = static_cast<int>(buffer);
    }
  }
  return schedule;
}

}  // namespace depthscope
