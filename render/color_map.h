#pragma once

#include "render/fixed_image.h"

namespace depthscope::render {

// Each takes a position from 0 to 1 along a range.
using ColorMap = Rgba (*)(float along);

// Turbo, from red for near to blue for far, without its darkest ends, which could pass for holes.
Rgba depth_color(float along);
// Blue below the middle and orange above it, palest next to it.
Rgba signed_color(float along);

FixedImage make_color_table(const Device& device, ColorMap map);

// The largest of 1, 2 and 5 times a power of ten that is at most `limit`, which must be above 0.
float round_step(float limit);

}  // namespace depthscope::render
