#pragma once

#include "fusion/mesh.h"
#include "fusion/volume.h"

namespace depthscope::fusion {

// The surface where the distance is zero, within the crop box, among voxels that have had at least
// `least_sightings` readings. `blocks` are in order of key. It runs on all threads.
Mesh extract_mesh(std::span<const PlacedBlock> blocks, const Settings& settings,
                  int least_sightings);

}  // namespace depthscope::fusion
