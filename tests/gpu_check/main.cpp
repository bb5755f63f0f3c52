#include <fstream>
#include <iostream>
#include <optional>

#include "tests/gpu_check/gpu_check.h"

namespace {

using namespace depthscope;

constexpr const char* usage =
    R"(Usage: gpu-check [REPORT]   check and time the GPU; REPORT defaults to gpu-check-report.txt
       gpu-check --work     count the launches and bytes of a frame, with no GPU
)";

int check_gpu(const std::string& path) {
  std::ofstream file(path);
  const auto require_written = [&] {
    if (!file) fail("{}: cannot be written; name a file in another folder", path);
  };
  require_written();
  gpu_check::Report report([&](const std::string& line) {
    std::cout << line << '\n' << std::flush;
    file << line << '\n' << std::flush;
  });
  std::optional<render::Instance> instance;
  const bool holds = gpu_check::run({}, [&]() -> auto& { return instance.emplace(); }, report);
  require_written();
  std::cout << "The report is in " << path << '\n';
  return holds ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const std::string argument = argc > 1 ? argv[1] : "gpu-check-report.txt";
    if (argc == 2 && argument == "--work") {
      gpu_check::Report report([](const std::string& line) { std::cout << line << '\n'; });
      gpu_check::count_work({}, report);
      return 0;
    }
    if (argc <= 2 && !argument.starts_with('-')) return check_gpu(argument);
    const bool is_asked_for = argument == "--help" || argument == "-h";
    (is_asked_for ? std::cout : std::cerr) << usage;
    return is_asked_for ? 0 : 2;
  } catch (const std::exception& error) {
    std::cerr << "gpu-check: " << error.what() << '\n';
    return 1;
  }
}
