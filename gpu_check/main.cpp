#include <iostream>

#include "gpu_check/gpu_check.h"

namespace {

using namespace depthscope;

constexpr const char* usage =
    R"(Usage: gpu-check [REPORT]   check and time the GPU; REPORT defaults to gpu-check-report.txt
       gpu-check --work     count the launches and bytes of a frame, with no GPU
)";

}  // namespace

int main(int argc, char** argv) {
  try {
    const std::string argument = argc > 1 ? argv[1] : gpu_check::usual_report;
    if (argc == 2 && argument == "--work") {
      gpu_check::Report report([](const std::string& line) { std::cout << line << '\n'; });
      gpu_check::count_work({}, report);
      return 0;
    }
    if (argc <= 2 && !argument.starts_with('-')) return gpu_check::run_and_report(argument) ? 0 : 1;
    const bool is_asked_for = argument == "--help" || argument == "-h";
    (is_asked_for ? std::cout : std::cerr) << usage;
    return is_asked_for ? 0 : 2;
  } catch (const std::exception& error) {
    std::cerr << "gpu-check: " << error.what() << '\n';
    return 1;
  }
}
