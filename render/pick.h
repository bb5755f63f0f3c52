#pragma once

#include "render/scene.h"

namespace depthscope::render {

// A layer's depth in host memory.
struct HostDepth {
  PlaneView pixels;
  Camera camera;
};

struct Pick {
  Vec3 point;  // in the view's coordinates
  size_t layer = 0;
  Pixel pixel;  // of that layer's depth
};

// The reading that is drawn at a canvas position, or else the closest within reach of it.
// Needs only the cloud's `area` and `eye`. It visits every reading, so it suits a click.
std::optional<Pick> pick(const CloudDrawing& cloud, std::span<const HostDepth> layers,
                         Vec2 on_canvas, float reach_pixels = 8);

}  // namespace depthscope::render
