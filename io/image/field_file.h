#pragma once

#include <array>

#include "io/image/image.h"

// A PNG file holds a field as 16-bit levels, with the values of 0 and 65535 in its comment.
namespace depthscope {

using FieldRange = std::array<float, 2>;

// Each level is its own value.
inline constexpr FieldRange whole_number_range{0, 65535};

std::string range_comment(FieldRange range);

// Any image file. One with such a comment gives the values, not the levels.
Image read_field_image(const Path& path);

}  // namespace depthscope
