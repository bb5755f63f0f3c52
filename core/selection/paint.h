#pragma once

#include "core/selection/cells.h"

namespace depthscope::selection {

// Gives each pixel the choice of the cell beside it that it is most like.
void paint_mask(const Cells& cells, std::span<const uint8_t> is_kept, const Call& call,
                View<uint8_t> mask);

}  // namespace depthscope::selection
