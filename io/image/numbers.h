#pragma once

#include "io/image/image.h"

namespace depthscope {

// How an array or a TIFF file stores its numbers.
struct NumberType {
  char kind = 'u';  // as NumPy names them: 'u', 'i', 'f', or 'b' for booleans
  size_t bytes = 1;
  bool is_big_endian = false;

  [[nodiscard]] bool is_read() const;
};

// How many numbers lie between one and the next in each direction.
struct Strides {
  size_t x = 1, y = 0, channel = 1;
};

// An image in the nearest type that frames have, which shares the bytes where it can. True becomes
// 255. Throws Error when there are too few bytes, or for a whole number of over 31 bits.
Image image_of_numbers(const Blob& numbers, NumberType type, Size size, Channels channels,
                       Strides strides);

}  // namespace depthscope
