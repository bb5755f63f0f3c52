#pragma once

#include "io/source.h"

namespace depthscope {

// A source that chose each frame's colour from a stream of its own.
class PairedSource : public Source {
 public:
  // Whether the frame takes a neighbour's colour, as its warning counts and --skip-unpaired leaves
  // out. Nothing where the stamps are estimates, so that only the frames themselves tell.
  [[nodiscard]] virtual std::optional<bool> lacks_color(int64_t index) const = 0;
};

}  // namespace depthscope
