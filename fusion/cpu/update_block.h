#pragma once

#include "fusion/sighting.h"

namespace depthscope::fusion {

// Sighting::offset_of for every voxel.
struct alignas(64) VoxelOffsets {
  float x[block_voxels], y[block_voxels], z[block_voxels];
};

// Sighting::update for every voxel, with the widest vectors that the processor has.
void update_block(const Sighting& sighting, const VoxelOffsets& offsets, Vec3 corner, Block& block);

}  // namespace depthscope::fusion
