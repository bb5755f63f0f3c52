#pragma once

#include <optional>

#include "core/camera.h"

namespace depthscope {

// How a frame stands to the one before it.
enum class Movement : uint8_t {
  started,  // nothing links them, as for the first frame
  still,
  moved,
  unseen,  // the view has not changed, but it might not if the camera moved, as along a blank wall
  lost,
};

// Where the rig was at one frame. Kernels read it from a buffer, as a CUDA graph freezes their
// arguments.
struct Motion {
  Pose rig_to_world;      // the last that was tracked where it is lost, and else the identity
  bool is_known = false;  // as the frame's pose: the source gave it, or asked for it to be tracked
  Movement movement = Movement::started;
  Pose to_last;       // from the rig's coordinates now to those at the frame before
  int32_t frame = 0;  // its number in its source

  [[nodiscard]] DS_PIXEL bool is_lost() const {
    return movement == Movement::unseen || movement == Movement::lost;
  }
};

// From two frames' poses.
inline Motion motion_between(const std::optional<Pose>& last, const Pose& now) {
  if (!last) return {now, true};
  if (*last == now) return {now, true, Movement::still};
  return {now, true, Movement::moved, last->inverse() * now};
}

}  // namespace depthscope
