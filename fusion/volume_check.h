#pragma once

#include "fusion/volume.h"

namespace depthscope::fusion {

// Where two volumes first differ; empty when they hold the same bytes.
std::string first_difference(Volume& a, Volume& b);

// Some moments of a rig whose cameras use every step: one is plain, and the other has a distorted
// lens and colour from another.
std::vector<Shot> checking_shots(Size size, int moments);

// Throws cuda::Failure unless the GPU's volume of such shots equals the CPU's.
void check_cuda_volume(const cuda::Device& gpu, Size size = {67, 45}, float voxel_m = 0.08F);

}  // namespace depthscope::fusion
