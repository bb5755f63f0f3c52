#pragma once

#include "core/passes/scale_offset.h"
#include "core/passes/temporal.h"
#include "cuda/context.h"

namespace depthscope::gpu_check {

// The front end as one would first write it: a kernel for each step and a thread for each pixel.
struct Baseline {
  RawView raw_depth, raw_color;  // 16-bit and 8-bit RGB, on the device
  ScaleOffset scale_offset;
  Temporal temporal;
  View<float> metres, scaled, previous, steady;
  View<Rgba> color;
};

void launch_baseline(cuda::Context& context, const Baseline& baseline);

}  // namespace depthscope::gpu_check
