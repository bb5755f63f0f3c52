#pragma once

#include "io/image/image.h"

namespace depthscope {

// The pixels of a PNG that is not interlaced and stores them as `layout` says, several times as
// fast as through zlib. Gives nothing for a file with any flaw, which is left to the full decoder.
std::optional<Image> decode_plain_png(Bytes file, const RawLayout& layout);

}  // namespace depthscope
