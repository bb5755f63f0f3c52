#pragma once

#include "io/image/image.h"
#include "io/ros/wire.h"

namespace depthscope::ros {

// What an encoding, or a CompressedImage's format, says that an image is.
enum class Look { unknown, depth, wide_grey, grey, color, unreadable };
Look look_of(std::string_view encoding);

// An image or a packet of video, not yet decoded. It points into `pixels.owner`.
struct ImageMessage {
  Header header;
  std::string_view encoding;
  Blob pixels;
  bool is_compressed = false;
  uint32_t width = 0, height = 0, step = 0;
  bool is_big_endian = false;
  bool is_from_realsense = false;
  float realsense_unit = 0;        // newer SDKs append it
  std::function<Image()> picture;  // of video that was decoded as it arrived
};

ImageMessage parse_image(const Blob& message, const Topic& topic);
// Depth gets the unit that its encoding stands for. Throws Error.
Image decode(const ImageMessage& message);

// Whether a depth unit that a recording states can be used: a positive, normal float.
bool is_unit(std::optional<double> metres);
// 0.001 for 0.001F, which widening would make 0.0010000000475.
double as_typed(float value);

// The payload of a compressedDepth message in this format, with no unit set.
Image decode_compressed_depth(Bytes bytes, std::string_view format);

}  // namespace depthscope::ros
