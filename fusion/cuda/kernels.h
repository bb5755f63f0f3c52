#pragma once

#include "cuda/context.h"
#include "fusion/sighting.h"

namespace depthscope::fusion {

struct DeviceCounts {
  unsigned blocks;  // above the capacity once it has been reached
  unsigned far_tiles;
};

// A volume in device memory, all zero at first.
struct DeviceBlocks {
  BlockKey* present;   // a hash set, with at least twice as many slots as there can be blocks
  unsigned slot_mask;  // their number less one
  BlockKey* keys;      // of the blocks, in their order
  Block* blocks;
  unsigned capacity;
  DeviceCounts* counts;
};

// The steps of sighting.h. `block_count`, from before them, only shapes a launch.
void launch_sighting(cuda::Context& context, const Sighting& sighting, const DeviceBlocks& volume,
                     unsigned block_count);

}  // namespace depthscope::fusion
