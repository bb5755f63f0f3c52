// usage: track_bench SOURCE [FRAMES]
// Tracks a recording's decoded frames, to and fro for as many as are asked, and prints the time of
// one and the memory in use after each tenth.
#include <chrono>
#include <fstream>

#include "core/error.h"
#include "engine/timing.h"

namespace depthscope {
namespace {

double resident_mb() {
  size_t total = 0, pages = 0;
  std::ifstream("/proc/self/statm") >> total >> pages;
  return static_cast<double>(pages) * 4096 / 1e6;
}

void run(const std::string& address, std::optional<int64_t> asked) {
  const auto source = open_source(address, {.poses = "none"});
  std::vector<Frame> frames;
  for (int64_t index = 0; index < std::min<int64_t>(source->info().frames, 300); ++index)
    frames.push_back(source->read(index));
  const int64_t last = std::ssize(frames) - 1, count = asked.value_or(last + 1);
  if (last < 1) fail("{}: has one frame", address);
  Odometer odometer;
  std::vector<double> times_ms(count);
  int64_t lost = 0, stamp_ns = 0, last_own_ns = frames[0].stamp_ns();
  for (int64_t step = 0; step < count; ++step) {
    Frame frame = frames[last - std::abs(last - step % (2 * last))];
    stamp_ns += std::abs(frame.stamp_ns() - std::exchange(last_own_ns, frame.stamp_ns()));
    const int64_t shift = stamp_ns - frame.stamp_ns();
    for (StreamImage& image : frame.streams) image.stamp_ns += shift;
    const auto start = std::chrono::steady_clock::now();
    lost += odometer.advance(frame, true).is_lost() ? 1 : 0;
    times_ms[step] =
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    if (asked && (step + 1) % std::max<int64_t>(count / 10, 1) == 0)
      fmt::print("{} frames: {:.1f} MB\n", step + 1, resident_mb());
  }
  const Durations took = summarise(times_ms);
  fmt::print("{:.2f} ms a frame, {:.2f} at the 99th percentile; {} lost\n", took.median_ms,
             took.p99_ms, lost);
}

}  // namespace
}  // namespace depthscope

int main(int argc, char** argv) try {
  if (argc < 2) depthscope::fail("usage: track_bench SOURCE [FRAMES]");
  depthscope::run(argv[1], argc > 2 ? std::optional<int64_t>(std::stoll(argv[2])) : std::nullopt);
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
