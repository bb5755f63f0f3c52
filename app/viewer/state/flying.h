#pragma once

#include <string>

#include "render/flight.h"

namespace depthscope::viewer {

// The flight that is being made for the open recording.
struct Flying {
  struct Preview {
    render::Flight flight;
    double started_s = 0;
  };

  render::Flight keyed;
  bool is_turntable = false;  // in place of the keys
  float turntable_degrees = 360;
  bool is_frozen = false;
  Size size{1280, 720};
  bool is_video = true;  // else PNG frames
  std::optional<Preview> preview;
};

}  // namespace depthscope::viewer
