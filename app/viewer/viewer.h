#pragma once

#include "core/preset.h"
#include "engine/backend_choice.h"
#include "io/source.h"

namespace depthscope::viewer {

struct ViewerOptions {
  std::vector<std::string> addresses{"demo"};
  SourceOptions source;
  std::string preset = "default";     // a file or a built-in name
  std::vector<std::string> settings;  // PASS.KEY=VALUE
  BackendRequest backend = BackendRequest::automatic;
  std::string vulkan_device;        // see render::DeviceRequest::choice
  std::optional<Size> window_size;  // none takes the last one's
  bool starts_paused = false;
  std::string ros2_address;  // to publish to from the start
  // The program that exports flights, and options for its `render`. Without it they are not.
  std::vector<std::string> renderer;
  std::stop_token close;  // closes the window, from any thread
};

// Opens the window, and returns when it is closed. Throws Error when the source, the preset, the
// display or Vulkan cannot be had.
void run_viewer(const ViewerOptions& options);

}  // namespace depthscope::viewer
