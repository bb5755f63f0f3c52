#pragma once

#include "io/video/decoder.h"

namespace depthscope {

// Packets of one picture each, in the order of decoding. Its functions are called from several
// threads at once.
struct CodedVideo {
  Codec codec;
  size_t packets = 0;
  std::function<Blob(size_t)> read;  // throws Error for damage
  // The key frame that decoding must start from, to get this packet's picture.
  std::function<size_t(size_t)> start_for;
};

// Gives the picture of any packet, the same in whatever order they are asked for, and from any
// number of threads. It throws Error for a picture that is damaged or may rest on one that is.
std::function<Image(size_t)> picture_reader(CodedVideo video);

}  // namespace depthscope
