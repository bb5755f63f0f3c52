#pragma once

#include "engine/camera_chain.h"

namespace depthscope {

// Says which frames make the next moment, and gives each camera's chain the history for its own.
class Playhead {
 public:
  struct Staged {
    const Frame* frame = nullptr;  // null where the camera sits out; lasts until it is staged again
    bool is_exact = true;
  };

  virtual ~Playhead() = default;

  // Leaves `chain` ready to run the frame. It may be asked again for the same moment, after an edit
  // or once the chain has lost its history.
  virtual Staged stage(size_t camera, CameraChain& chain) = 0;
};

}  // namespace depthscope
