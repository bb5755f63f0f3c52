#pragma once

#include "core/click.h"
#include "core/selection/backdrop.h"

namespace depthscope::selection {

// A click, and where the thing that it was made on has got to.
struct Seed {
  Click click;
  bool keeps = true;
  bool is_found = false;  // in some frame, so that the rest holds
  Vec3 place;             // in the camera's frame
  Tone tone;
  float reach_m = 0;  // how far from there it is looked for
  int cell = -1;      // in this frame; -1 where it is not seen
  bool is_on_stage = false;
  bool is_guess = false;  // it was found by its colour, far from where it was clicked
};

// Finds the seed in this frame. `was_kept` is the last frame's choice, or empty.
void follow(Seed& seed, const Cells& cells, const Backdrop& backdrop, const Motion& motion,
            std::span<const uint8_t> was_kept);

}  // namespace depthscope::selection
