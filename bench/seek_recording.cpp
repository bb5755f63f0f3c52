// seek_recording FILE [PERIOD]: times the first frame and random seeks of a recording made by
// large_recording.py, whose frames hold their own number. With a period, only the depth does, and
// the numbers start again after so many. Prints JSON.
#include <algorithm>
#include <chrono>
#include <fstream>
#include <random>

#include "io/source.h"
#include "io/support/bytes.h"

namespace depthscope {
namespace {

template <class Action>
double milliseconds(const Action& action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

// Not getrusage(), whose peak starts from that of the parent process.
long peak_megabytes() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != "VmHWM:";) {
  }
  long kilobytes = 0;
  status >> kilobytes;
  return kilobytes / 1024;
}

void read_exactly(const Source& source, int64_t index, int64_t period) {
  const Frame frame = source.read(index);
  if (load<uint16_t>(frame.depth().pixels.data) != (period > 0 ? index % period : index) + 1 ||
      (period == 0 && load<uint16_t>(frame.find("color")->pixels.data) != index + 1))
    fail("frame {} holds another frame's pixels", index);
}

void measure(const std::string& file, int64_t period) {
  std::shared_ptr<const Source> source;
  const double first_ms = milliseconds([&] {
    source = open_source(file);
    read_exactly(*source, 0, period);
  });
  std::mt19937 random(1);
  std::vector<double> seeks(200);
  for (double& ms : seeks)
    ms = milliseconds([&] { read_exactly(*source, random() % source->info().frames, period); });
  std::ranges::sort(seeks);
  fmt::print(R"({{"frames": {}, "first_ms": {}, "median_ms": {}, "worst_ms": {}, "peak_mb": {}}})",
             source->info().frames, first_ms, seeks[seeks.size() / 2], seeks.back(),
             peak_megabytes());
}

}  // namespace
}  // namespace depthscope

int main(int argc, char** argv) try {
  if (argc != 2 && argc != 3) return 2;
  depthscope::measure(argv[1], argc == 3 ? std::stoll(argv[2]) : 0);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
