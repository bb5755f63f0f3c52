#include "app/commands/options.h"
#include "app/viewer/viewer.h"

namespace depthscope {

// The window is what the program does when no command is named.
void add_window_command(Command& program) {
  struct Options {
    std::vector<std::string> addresses;
    ChainOptions chain;
    viewer::ViewerOptions viewer;
  };
  const auto options = std::make_shared<Options>();
  viewer::ViewerOptions& viewer = options->viewer;
  program.repeated(
      "sources", "SOURCE",
      "What the window opens; default demo, which also comes as demo:walk and demo:rig",
      options->addresses);
  options->chain.add_to(program);
  add_source_options(program, viewer.source);
  add_vulkan_device_option(program, viewer.vulkan_device);
  program.option("--size", "WxH", "The window's size; default the last one's",
                 [&viewer](const std::string& text) { viewer.window_size = parse_size(text); });
  program.option("--publish", "ros2:", "Publish the filtered frames to ROS 2 while you tune",
                 viewer.ros2_address);
  program.flag("--paused", "Start paused on the first frame", viewer.starts_paused);
  program.on_run([options] {
    viewer::ViewerOptions all = options->viewer;
    if (!options->addresses.empty()) all.addresses = options->addresses;
    if (!options->chain.preset.empty()) all.preset = options->chain.preset;
    all.settings = options->chain.settings;
    all.backend = options->chain.backend_request();
    all.renderer = {"/proc/self/exe", "--backend", options->chain.backend};
    if (!all.vulkan_device.empty()) all.renderer.push_back("--vulkan-device=" + all.vulkan_device);
    viewer::run_viewer(all);
  });
}

}  // namespace depthscope
