#pragma once

#include "io/recording.h"

namespace depthscope {

// Where the depth is in NPZ files, takes the lens and any other streams from their other arrays,
// and warns of the rest. `file` is one of them, or the clip that `clip_track` reads a stream of.
void add_npz_streams(const std::string& file, bool is_clip, Recording& recording,
                     const std::function<Track(const std::string& stream)>& clip_track);

}  // namespace depthscope
