#pragma once

#include "checks/random_frames.h"
#include "core/plan.h"

namespace depthscope::gpu_check {

// A chain planned for a few frames that differ: 16-bit depth and 8-bit RGB.
struct Workload {
  Workload(const char* passes, Size size, const PlanRequest& request, bool is_registered = true);

  // They repeat.
  [[nodiscard]] const Frame& frame(int index) const { return frames[index % frames.size()]; }
  // "ingest_depth + temporal"
  [[nodiscard]] std::string stage_name(int first_step, int step_count) const;
  template <class Block>
  [[nodiscard]] const Block& parameters(std::string_view type) const {
    return *reinterpret_cast<const Block*>(step(type).parameters.data());
  }

  Preset preset;
  std::vector<Frame> frames;
  std::shared_ptr<const Plan> plan;

 private:
  [[nodiscard]] const Step& step(std::string_view type) const;
};

// Ingest, scale and offset, and temporal.
Workload front_end(Size size);
// Steadies the depth, cuts out what is near, and blurs the rest.
Workload reference_chain(Size size, const PlanRequest& request = {{"color", "depth"}});

std::string size_text(Size size);

}  // namespace depthscope::gpu_check
