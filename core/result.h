#pragma once

#include <memory>

#include "core/plane.h"

namespace depthscope {

enum class Place { host, device };

// A finished plane. Its pixels stay as they are while any copy of `owner` is held, whatever the
// backend goes on to do. After that their memory is used again.
struct Result : PlaneView {
  std::shared_ptr<const void> owner;
  Place place = Place::host;

  // Good only while the result is held.
  [[nodiscard]] const PlaneView& view() const { return *this; }
};

}  // namespace depthscope
