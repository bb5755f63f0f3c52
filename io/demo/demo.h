#pragma once

#include "io/recording.h"

namespace depthscope {

bool is_demo_address(std::string_view address);
// "demo" or "demo:WxH".
Recording open_demo(const std::string& address);

}  // namespace depthscope
