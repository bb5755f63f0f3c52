#pragma once

#include <type_traits>

#include "core/plane.h"

namespace depthscope {

// What a pixel holds where nothing is seen: opaque black, or 0.
template <class T>
DS_PIXEL T blank() {
  if constexpr (std::is_same_v<T, Rgba>) {
    return {0, 0, 0, 255};
  } else {
    return 0;
  }
}

}  // namespace depthscope
