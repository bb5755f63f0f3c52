#pragma once

#include "tests/cuda_shim/runtime.h"

// NOLINTNEXTLINE(readability-identifier-naming)
struct cudaArray {
  std::byte* texels = nullptr;
  size_t pitch = 0;
  int width = 0, height = 0;
  size_t texel_bytes = 0;
  bool allows_surfaces = false;
  int surface_count = 0;
  // For an imported image, called at each store: false unless Vulkan has handed it over.
  std::function<bool()> claim_for_writing;
};

namespace depthscope::shim {

// Refuses formats that no plane has.
size_t texel_bytes(const cudaChannelFormatDesc& format);

}  // namespace depthscope::shim
