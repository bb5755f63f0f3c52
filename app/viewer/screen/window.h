#pragma once

#include <optional>
#include <string>

#include "core/plane.h"
#include "render/instance.h"

struct GLFWwindow;

namespace depthscope::viewer {

// The desktop's window, with the Vulkan instance and surface that draw into it.
class Window {
 public:
  // Throws Error when there is no display or no Vulkan driver. Without a size it takes one that
  // suits the monitor.
  explicit Window(std::optional<Size> size);

  [[nodiscard]] GLFWwindow* handle() const { return window_.get(); }
  [[nodiscard]] const render::Instance& instance() const { return instance_; }
  [[nodiscard]] VkSurfaceKHR surface() const { return surface_.get(); }
  [[nodiscard]] Size size() const;
  [[nodiscard]] Size pixels() const;
  [[nodiscard]] float content_scale() const;
  [[nodiscard]] bool is_minimised() const;
  // Whether the desktop has asked it to close since the last call.
  bool take_close_request();
  void set_title(const std::string& title);

  // Of the monitors, and at least 60.
  static int fastest_refresh_hz();
  // Takes in events, waiting this long for the first; without a limit, until there is one.
  static void wait(std::optional<double> seconds);
  // Ends wait(), from any thread.
  static void wake();

 private:
  struct Library {
    Library();
    ~Library();
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
  };

  Library library_;
  render::Instance instance_;
  std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> window_;
  render::Owned<VkSurfaceKHR, VkInstance> surface_;
  std::string title_;
};

}  // namespace depthscope::viewer
