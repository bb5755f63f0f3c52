#include "core/plane.h"

#include <array>

namespace depthscope {

const char* kind_name(Kind kind) {
  constexpr std::array names{"color", "depth", "mask", "field", "tensor"};
  return names.at(static_cast<size_t>(kind));
}

}  // namespace depthscope
