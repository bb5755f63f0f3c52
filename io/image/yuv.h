#pragma once

#include "io/image/image.h"

namespace depthscope {

// Where the samples of one component lie, in bytes.
struct YuvComponent {
  size_t offset = 0, step = 1, pitch = 0;
};

// Y'CbCr, planar or interleaved. Samples of more than 8 bits take two bytes.
struct YuvLayout {
  Size size;
  YuvComponent y, u, v;
  Size pixels_per_chroma{2, 2};  // each 1 or 2
  int bits = 8;
  bool is_bt709 = false;  // else BT.601
  bool is_full_range = false;
};

YuvLayout planar_layout(Size size, Size pixels_per_chroma, int bits);
YuvLayout nv12_layout(Size size);
// YUYV, or UYVY when `luma_at` is 1.
YuvLayout packed_422_layout(Size size, size_t pitch, size_t luma_at = 0);

// Up to the last sample.
size_t yuv_bytes(const YuvLayout& layout);
// 8-bit RGB. Throws Error when there are too few bytes.
Image decode_yuv(Bytes bytes, const YuvLayout& layout);

}  // namespace depthscope
