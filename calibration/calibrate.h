#pragma once

#include "calibration/sight.h"

// Finds where a rig's cameras stand from what they see in common, with no markers.
namespace depthscope::calibration {

struct Placement {
  enum class Doubt {
    none,
    no_depth,
    no_match,      // nothing that it sees was found in a placed camera's view
    ambiguous,     // several places fit, as at a bare wall
    contradicted,  // it fits one camera, but puts surfaces where another sees none
  };

  std::optional<Pose> pose;  // its depth camera to the first one's; none where there is doubt
  Doubt doubt = Doubt::none;
  float overlap = 0;       // the largest share of its view that another camera has too
  float residual_m = 0;    // the median distance between those two surfaces
  bool is_refined = true;  // else it rests on a rough pose, which nothing confirms
};

// To follow the camera's name.
const char* words_for(Placement::Doubt doubt);
inline constexpr const char* unrefined_words =
    "could not be matched with the first camera or those tied to it, so its place is still rough";

// A camera with a `start`, its rough pose, is placed near there, or else is left there.
std::vector<Placement> calibrate(std::span<const Sight> sights,
                                 std::span<const std::optional<Pose>> starts = {});

}  // namespace depthscope::calibration
