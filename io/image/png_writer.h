#pragma once

#include <string>

#include "core/raw_view.h"

namespace depthscope {

// A PNG file of grey, RGB or RGBA pixels, 8 or 16 bits deep. `comment` becomes a text chunk.
std::string encode_png(const RawView& pixels, const std::string& comment = {});

}  // namespace depthscope
