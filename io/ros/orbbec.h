#pragma once

#include "io/ros/bag.h"

namespace depthscope::ros {

// Gives a recording by the Orbbec SDK its unit and cameras. `others` are the topics of its other
// tracks. Returns warnings, and throws Error for depth that is not yet distance.
std::vector<std::string> describe_orbbec(Recording& recording, const Bag& bag, const Topic& depth,
                                         const std::map<std::string, const Topic*>& others);

}  // namespace depthscope::ros
