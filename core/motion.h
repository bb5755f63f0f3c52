#pragma once

#include "core/camera.h"

namespace depthscope {

// Where the rig was at one frame. Kernels read it from a buffer, as a CUDA graph freezes their
// arguments.
struct Motion {
  Pose rig_to_world;  // the identity where it is not known
  bool is_known = false;
};

}  // namespace depthscope
