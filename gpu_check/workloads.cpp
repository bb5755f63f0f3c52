#include "gpu_check/workloads.h"

#include <algorithm>

#include "core/error.h"

namespace depthscope::gpu_check {

Workload::Workload(const char* passes, Size size, const PlanRequest& request, bool is_registered)
    : preset(parse_preset(passes, "gpu-check")),
      frames(random_frames({.size = size, .count = 5, .is_registered = is_registered})) {
  plan = std::make_shared<const Plan>(make_plan(preset, frames[0].shape(), request));
  require_runnable(preset, *plan);
}

std::string Workload::stage_name(int first_step, int step_count) const {
  std::string name;
  for (const Step& step : std::span(plan->steps).subspan(first_step, step_count)) {
    name += (name.empty() ? "" : " + ") + step.type;
  }
  return name;
}

const Step& Workload::step(std::string_view type) const {
  const auto found = std::ranges::find(plan->steps, type, &Step::type);
  if (found == plan->steps.end()) fail("the workload has no {}", type);
  return *found;
}

Workload front_end(Size size) {
  return {R"(pass = [{type = "scale_offset", scale = 1.01, offset = 0.005}, {type = "temporal"}])",
          size,
          {{"color", "depth"}}};
}

Workload reference_chain(Size size, const PlanRequest& request) {
  return {R"(pass = [{type = "temporal"},
                     {type = "range_mask", near = 0.3, far = 2.2},
                     {type = "morphology", op = "open", radius = 3},
                     {type = "sdf", max_distance = 32},
                     {type = "feather", out = "matte", width = 8},
                     {type = "blur", sigma = 3, mask = "matte", invert = true}])",
          size, request};
}

std::string size_text(Size size) { return fmt::format("{}x{}", size.width, size.height); }

}  // namespace depthscope::gpu_check
