#pragma once

#include <nlohmann/json.hpp>

namespace depthscope {

// Adds Vulkan's devices and "screen" to doctor's report. Throws Error where nothing can draw.
void examine_drawing(const std::string& vulkan_device, nlohmann::ordered_json& report);

}  // namespace depthscope
