#include <nlohmann/json.hpp>

#include "app/commands/options.h"
#include "app/commands/printing.h"
#include "core/parallel.h"
#include "cpu/backend.h"
#include "cuda/device.h"
#include "interop/screen_path.h"

namespace depthscope {
namespace {

using Json = nlohmann::ordered_json;

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }
Json version_or_null(int version) {
  return version == 0 ? Json() : Json(cuda::version_text(version));
}

// As nvidia-smi -L and vulkaninfo print it.
std::string uuid_text(const render::Uuid& uuid) {
  std::string text;
  for (size_t i = 0; i < uuid.size(); ++i) {
    text += fmt::format("{}{:02x}", i >= 4 && i <= 10 && i % 2 == 0 ? "-" : "", uuid[i]);
  }
  return text;
}

const char* type_name(VkPhysicalDeviceType type) {
  switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return "discrete";
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: return "integrated";
    case VK_PHYSICAL_DEVICE_TYPE_CPU: return "software";
    default: return "other";
  }
}

Json examine_cuda() {
  const cuda::Survey survey = cuda::survey_devices();
  Json devices = Json::array();
  for (const cuda::Device& device : survey.devices) {
    devices.push_back(
        {{"name", device.name},
         {"uuid", uuid_text(device.uuid)},
         {"capability", fmt::format("{}.{}", device.capability / 10, device.capability % 10)},
         {"memory_bytes", device.memory_bytes},
         {"problem", text_or_null(device.problem)}});
  }
  return {{"runtime", version_or_null(survey.runtime_version)},
          {"driver", version_or_null(survey.driver_version)},
          {"devices", devices},
          {"problem", text_or_null(survey.problem)}};
}

// Fills in "vulkan" and "screen".
void examine_drawing(Json& report) {
  report["vulkan"] = {{"devices", Json::array()}, {"problem", nullptr}};
  report["screen"] = nullptr;
  try {
    const render::Instance instance;
    for (const render::DeviceInfo& device : render::usable_devices(instance)) {
      report["vulkan"]["devices"].push_back({{"name", device.name},
                                             {"uuid", uuid_text(device.uuid)},
                                             {"type", type_name(device.type)},
                                             {"exports_memory", device.has_memory_fd},
                                             {"exports_semaphores", device.has_semaphore_fd}});
    }
    const interop::ScreenPath path =
        interop::choose_screen_path(instance, VK_NULL_HANDLE, BackendRequest::automatic);
    constexpr const char* keys[] = {"zero_copy", "host_copy", "cpu"};
    report["screen"] = {{"way", keys[static_cast<int>(path.way)]},
                        {"name", path.name},
                        {"device", path.device->info().name},
                        {"reason", path.reason}};
  } catch (const Error& error) {
    report["vulkan"]["problem"] = error.what();
  }
}

Json examine() {
  const BackendChoice choice = choose_backend(BackendRequest::automatic);
  Json report{{"version", DEPTHSCOPE_VERSION},
              {"backend", choice.backend->name()},
              {"reason", choice.reason},
              {"cpu", {{"name", cpu::make_backend()->device()}, {"threads", thread_count()}}},
              {"cuda", examine_cuda()}};
  examine_drawing(report);
  return report;
}

std::string text(const Json& value) { return value.is_null() ? "none" : value.get<std::string>(); }

void print_text(const Json& report) {
  const Json &cpu = report["cpu"], &cuda = report["cuda"], &vulkan = report["vulkan"];
  print_line("depthscope", text(report["version"]));
  print_line("CPU", fmt::format("{}, {} threads", text(cpu["name"]), cpu["threads"].get<int>()));
  print_line("CUDA",
             fmt::format("runtime {}, driver {}", text(cuda["runtime"]), text(cuda["driver"])));
  for (const Json& device : cuda["devices"]) {
    print_line("", fmt::format("{} (capability {}, {} MiB), UUID {}", text(device["name"]),
                               text(device["capability"]),
                               device["memory_bytes"].get<size_t>() >> 20, text(device["uuid"])));
    if (!device["problem"].is_null()) print_line("", "  " + text(device["problem"]));
  }
  if (vulkan["devices"].empty()) print_line("Vulkan", "no device");
  for (const Json& device : vulkan["devices"]) {
    print_line(&device == &vulkan["devices"].front() ? "Vulkan" : "",
               fmt::format("{} ({}), UUID {}", text(device["name"]), text(device["type"]),
                           text(device["uuid"])));
  }
  fmt::print("\n");
  print_line("backend",
             fmt::format("{}, because {}", text(report["backend"]), text(report["reason"])));
  if (const Json& screen = report["screen"]; !screen.is_null()) {
    print_line("screen",
               fmt::format("{}, because {}", text(screen["name"]), text(screen["reason"])));
    print_line("drawn by", text(screen["device"]));
  } else {
    print_line("screen", "none, because " + text(vulkan["problem"]));
  }
}

void run_doctor(bool as_json) {
  const Json report = examine();
  if (as_json) {
    fmt::print("{}\n", report.dump(2, ' ', false, Json::error_handler_t::replace));
  } else {
    print_text(report);
  }
}

}  // namespace

void add_doctor_command(Command& program) {
  const auto as_json = std::make_shared<bool>(false);
  Command command = program.subcommand(
      "doctor", "List the devices, test them, and say which will be used and why");
  command.flag("--json", "Print JSON", *as_json);
  command.on_run([as_json] { run_doctor(*as_json); });
}

}  // namespace depthscope
