#pragma once

#include "fusion/block.h"

namespace depthscope::fusion {

struct Settings {
  static constexpr float least_voxel_m = 1e-4F, most_voxel_m = 10;
  static constexpr int most_budget_mb = 65536;
  // Readings are left out from where a pixel is this many voxels wide.
  static constexpr float widest_pixel_voxels = 4;

  float voxel_m = 0.01F;
  Box crop;
  int budget_mb = 1024;  // of blocks

  [[nodiscard]] size_t most_blocks() const {
    return (static_cast<size_t>(budget_mb) << 20) / sizeof(Block);
  }
  bool operator==(const Settings&) const = default;
};

}  // namespace depthscope::fusion
