#pragma once

namespace depthscope {

// Tables 0 and 1 give the position that each column and each row shows, times 65536. It is whole
// but for colour, and negative off the picture.
struct Letterbox {
  static constexpr int fraction_bits = 16, one = 1 << fraction_bits;

  float pad = 0;  // in 0..1
};

}  // namespace depthscope
