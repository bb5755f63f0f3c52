#define VOLK_IMPLEMENTATION
#include "render/vulkan.h"

#include "core/error.h"

namespace depthscope::render {

void check(VkResult result, const char* doing) {
  if (result >= VK_SUCCESS) return;
  switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
      fail("Vulkan ran out of memory while {}; close other programs or use a smaller size", doing);
    case VK_ERROR_DEVICE_LOST:
      fail("the Vulkan device was lost while {}; start depthscope again", doing);
    case VK_ERROR_SURFACE_LOST_KHR:
      fail("the window's surface was lost while {}; start depthscope again", doing);
    default:
      fail("Vulkan gave error {} while {}; check the graphics driver with 'depthscope doctor'",
           static_cast<int>(result), doing);
  }
}

}  // namespace depthscope::render
