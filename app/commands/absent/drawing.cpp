// In place of drawing/, in a build without Vulkan.

#include "app/commands/command_line.h"
#include "app/commands/examine_drawing.h"
#include "core/error.h"

namespace depthscope {
namespace {

[[noreturn]] void fail_without_vulkan() {
  fail(
      "this build has no Vulkan, so it has neither the window nor `render`; build with "
      "-DDEPTHSCOPE_VULKAN=ON, or see --help for what it has");
}

}  // namespace

void add_window_command(Command& program) { program.refuse(fail_without_vulkan); }

void add_render_command(Command& program) {
  program.subcommand("render", "Not in this build, which has no Vulkan")
      .refuse(fail_without_vulkan);
}

void examine_drawing(const std::string& /*vulkan_device*/, nlohmann::ordered_json& /*report*/) {
  fail_without_vulkan();
}

}  // namespace depthscope
