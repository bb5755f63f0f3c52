#pragma once

#include "io/recording.h"

namespace depthscope {

bool is_demo_address(std::string_view address);
// "demo", "demo:walk" or "demo:rig", each with an optional ":WxH". A recording for each camera.
std::vector<Recording> open_demo(const std::string& address);

}  // namespace depthscope
