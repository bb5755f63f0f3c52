#pragma once

#include <atomic>

#include "io/sink.h"

namespace depthscope {

// The bytes of a .npy file. `alpha`, if present, replaces a colour plane's.
std::string encode_plane_npy(const PlaneView& plane, const PlaneView& alpha);

struct PngRules {
  double depth_scale = 0.001;
  std::optional<std::array<float, 2>> range;  // of a field
  bool keeps_whole_numbers = false;           // a field of those that fit is stored as it is
};

// Readings that 16 bits cannot hold, and that became 0.
struct LostReadings {
  std::atomic<int64_t> too_near = 0, too_far = 0;
};

// The bytes of a .png file.
std::string encode_plane_png(const PlaneView& plane, const PlaneView& alpha, const PngRules& rules,
                             LostReadings& lost);

}  // namespace depthscope
