#include "app/commands/examine_drawing.h"
#include "app/commands/options.h"
#include "app/commands/printing.h"
#include "core/network/runtime.h"
#include "core/parallel.h"
#include "cpu/backend.h"
#include "cuda/device.h"
#include "gpu_check/gpu_check.h"

namespace depthscope {
namespace {

using Json = nlohmann::ordered_json;

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }
Json version_or_null(int version) {
  return version == 0 ? Json() : Json(cuda::version_text(version));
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

Json examine_onnx_runtime() try {
  const onnx::Runtime& found = onnx::runtime();
  return {{"version", found.version},
          {"file", found.file},
          {"cuda", found.has_cuda},
          {"problem", nullptr}};
} catch (const Error& error) {
  return {{"version", nullptr}, {"file", nullptr}, {"cuda", false}, {"problem", error.what()}};
}

Json examine(const std::string& vulkan_device) {
  const BackendChoice choice = choose_backend(BackendRequest::automatic);
  Json report{{"version", DEPTHSCOPE_VERSION},
              {"backend", choice.name},
              {"reason", choice.reason},
              {"cpu", {{"name", cpu::make_backend()->device()}, {"threads", thread_count()}}},
              {"cuda", examine_cuda()},
              {"onnxruntime", examine_onnx_runtime()}};
  report["vulkan"] = {{"devices", Json::array()}, {"problem", nullptr}};
  report["screen"] = nullptr;
  try {
    examine_drawing(vulkan_device, report);
  } catch (const Error& error) {
    report["vulkan"]["problem"] = error.what();
  }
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
  const Json& networks = report["onnxruntime"];
  print_line(
      "networks",
      networks["problem"].is_null()
          ? fmt::format("ONNX Runtime {} {} CUDA, from {}", text(networks["version"]),
                        networks["cuda"].get<bool>() ? "with" : "without", text(networks["file"]))
          : "none, because " + text(networks["problem"]));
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

struct DoctorOptions {
  bool as_json = false, checks_gpu = false;
  std::string report, vulkan_device;
};

void check_gpu(const DoctorOptions& options) {
  if (options.as_json) throw UsageError("--gpu writes a report in plain text; leave out --json");
  if (options.report == "-")
    throw UsageError("--output -: the report is always printed too; name a file");
  const std::string path = options.report.empty() ? gpu_check::usual_report : options.report;
  if (!gpu_check::run_and_report(path, {options.vulkan_device}))
    fail("{}: a check has failed; the lines marked FAILED say why", path);
}

void run_doctor(const DoctorOptions& options) {
  if (options.checks_gpu) return check_gpu(options);
  if (!options.report.empty()) throw UsageError("--output names the report of --gpu; add that");
  const Json report = examine(options.vulkan_device);
  if (options.as_json) {
    fmt::print("{}\n", report.dump(2, ' ', false, Json::error_handler_t::replace));
  } else {
    print_text(report);
  }
}

}  // namespace

void add_doctor_command(Command& program) {
  const auto options = std::make_shared<DoctorOptions>();
  Command command = program.subcommand(
      "doctor", "List the devices, test them, and say which will be used and why");
  command.flag("--json", "Print JSON", options->as_json);
  command.flag("--gpu", "Check and time every GPU path, and write a report to send us",
               options->checks_gpu);
  command.option("-o,--output", "FILE",
                 fmt::format("That report; default {}", gpu_check::usual_report), options->report);
  add_vulkan_device_option(command, options->vulkan_device);
  command.on_run([options] { run_doctor(*options); });
}

}  // namespace depthscope
