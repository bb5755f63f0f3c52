#include "app/viewer/screen/window.h"

#include <algorithm>

#include "app/viewer/screen/glfw.h"
#include "core/error.h"

namespace depthscope::viewer {
namespace {

constexpr Size smallest_window{800, 480};

const char* last_error() {
  const char* text = nullptr;
  glfwGetError(&text);
  return text != nullptr ? text : "no reason given";
}

render::Instance make_instance() {
  uint32_t count = 0;
  const char** extensions = glfwGetRequiredInstanceExtensions(&count);
  render::Instance instance({extensions, count});
  if (count == 0)
    fail("no Vulkan driver can draw on this display; install your GPU's, or mesa-vulkan-drivers");
  return instance;
}

Size fit_to_monitor(std::optional<Size> wanted) {
  Size room;
  if (GLFWmonitor* monitor = glfwGetPrimaryMonitor())
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room.width, &room.height);
  if (room.area() == 0) room = {1280, 720};
  const Size size =
      wanted.value_or(Size{std::max(1280, room.width * 4 / 5), std::max(720, room.height * 4 / 5)});
  return {std::max(smallest_window.width, std::min(size.width, room.width)),
          std::max(smallest_window.height, std::min(size.height, room.height))};
}

}  // namespace

Window::Library::Library() {
  if (glfwInit() != GLFW_TRUE)
    fail("there is no display to open a window on ({}); set DISPLAY, or use `depthscope render`",
         last_error());
}

Window::Library::~Library() { glfwTerminate(); }

Window::Window(std::optional<Size> size)
    : instance_(make_instance()), window_(nullptr, glfwDestroyWindow) {
  glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "depthscope");
  glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "depthscope");
#ifdef GLFW_WAYLAND_APP_ID
  glfwWindowHintString(GLFW_WAYLAND_APP_ID, "depthscope");
#endif
  const auto [width, height] = fit_to_monitor(size);
  window_.reset(glfwCreateWindow(width, height, "depthscope", nullptr, nullptr));
  if (!window_) fail("the window could not be opened ({}); check the display", last_error());
  glfwSetWindowSizeLimits(handle(), smallest_window.width, smallest_window.height, GLFW_DONT_CARE,
                          GLFW_DONT_CARE);
  VkSurfaceKHR surface = VK_NULL_HANDLE;
  render::check(glfwCreateWindowSurface(instance_.handle(), handle(), nullptr, &surface),
                "opening the window");
  surface_ = {instance_.handle(), surface, vkDestroySurfaceKHR};
}

Size Window::size() const {
  Size size;
  glfwGetWindowSize(handle(), &size.width, &size.height);
  return size;
}

Size Window::pixels() const {
  Size size;
  glfwGetFramebufferSize(handle(), &size.width, &size.height);
  return size;
}

float Window::content_scale() const {
  float scale = 1;
  glfwGetWindowContentScale(handle(), &scale, nullptr);
  return scale;
}

bool Window::is_minimised() const { return glfwGetWindowAttrib(handle(), GLFW_ICONIFIED) != 0; }
bool Window::take_close_request() {
  const bool is_asked = glfwWindowShouldClose(handle()) != 0;
  glfwSetWindowShouldClose(handle(), GLFW_FALSE);
  return is_asked;
}

void Window::set_title(const std::string& title) {
  if (title == title_) return;
  title_ = title;
  glfwSetWindowTitle(handle(), title.c_str());
}

int Window::fastest_refresh_hz() {
  int count = 0, fastest = 60;
  GLFWmonitor** monitors = glfwGetMonitors(&count);
  for (GLFWmonitor* monitor : std::span(monitors, count))
    if (const GLFWvidmode* mode = glfwGetVideoMode(monitor))
      fastest = std::max(fastest, mode->refreshRate);
  return fastest;
}

void Window::wait(std::optional<double> seconds) {
  if (!seconds) {
    glfwWaitEvents();
  } else if (*seconds > 0) {
    glfwWaitEventsTimeout(*seconds);
  } else {
    glfwPollEvents();
  }
}

void Window::wake() { glfwPostEmptyEvent(); }

}  // namespace depthscope::viewer
