// The C++ side of python_call.py. For each line of input it runs the frames once, and prints the
// milliseconds that each took.
// usage: library_call SOURCE PRESET FRAMES

#include <depthscope/engine.h>

#include <chrono>
#include <iostream>

namespace ds = depthscope::api;

int main(int argc, char** argv) try {
  if (argc != 4) return 2;
  const ds::Recording recording(argv[1]);
  ds::Pipeline pipeline(argv[2], {.planes = {"color", "depth"}, .backend = ds::Backend::cpu});
  std::vector<ds::Frame> frames(std::stoul(argv[3]));
  for (size_t i = 0; i < frames.size(); ++i) frames[i] = recording.read(static_cast<int64_t>(i));
  for (std::string line; std::getline(std::cin, line); std::cout << '\n' << std::flush) {
    for (const ds::Frame& frame : frames) {
      const auto start = std::chrono::steady_clock::now();
      pipeline.push(frame);
      for (const char* plane : {"color", "depth"}) static_cast<void>(pipeline.read(plane));
      const std::chrono::duration<double, std::milli> taken =
          std::chrono::steady_clock::now() - start;
      std::cout << taken.count() << ' ';
    }
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
