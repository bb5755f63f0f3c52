#pragma once

// GLFW declares its Vulkan functions only when Vulkan's own header comes first.
#include "render/vulkan.h"
// clang-format off
#include <GLFW/glfw3.h>
// clang-format on
