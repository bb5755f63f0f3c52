// A build without Vulkan has no window.

#include "library/window.h"

#include "core/error.h"

namespace depthscope::library {

// NOLINTNEXTLINE(performance-unnecessary-value-param): the real one keeps it
bool Window::push(Frame /*frame*/) { return false; }

void Window::run(const Options& /*options*/) {
  close();
  fail("this build has no window; build it again without -DDEPTHSCOPE_VULKAN=OFF");
}

}  // namespace depthscope::library
