#pragma once

#include <fmt/core.h>

#include <array>
#include <cstdint>
#include <string>

namespace depthscope {

// CUDA and Vulkan give one GPU the same.
using Uuid = std::array<uint8_t, 16>;

// As nvidia-smi -L and vulkaninfo print it.
inline std::string uuid_text(const Uuid& uuid) {
  std::string text;
  for (size_t i = 0; i < uuid.size(); ++i)
    text += fmt::format("{}{:02x}", i >= 4 && i <= 10 && i % 2 == 0 ? "-" : "", uuid[i]);
  return text;
}

}  // namespace depthscope
