#pragma once

#include "core/plane.h"

namespace depthscope {

// Calls `use` with a View of the plane's own type of pixel.
void with_pixels(const PlaneView& plane, const auto& use) {
  switch (plane.kind) {
    case Kind::color: return use(plane.as<const Rgba>());
    case Kind::mask: return use(plane.as<const uint8_t>());
    default: return use(plane.as<const float>());
  }
}

}  // namespace depthscope
