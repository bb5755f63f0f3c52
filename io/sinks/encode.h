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

// The bytes of a .png file. Adds the readings that 16 bits cannot hold to `lost_readings`.
std::string encode_plane_png(const PlaneView& plane, const PlaneView& alpha, const PngRules& rules,
                             std::atomic<int64_t>& lost_readings);

}  // namespace depthscope
