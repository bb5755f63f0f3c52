// Runs a preset over frames of your own: here, a noisy wall 2 m away.
// usage: filter_frames [PRESET]
#include <depthscope/engine.h>

#include <cmath>
#include <cstdio>
#include <random>

namespace ds = depthscope::api;

int main(int argc, char** argv) try {
  const ds::Camera camera{640, 480, 525, 525, 319.5F, 239.5F};
  std::vector<std::uint16_t> millimetres(640 * 480);
  std::mt19937 random;

  ds::Pipeline pipeline(argc > 1 ? argv[1] : "default");
  ds::Frame frame;
  frame.depth = {millimetres.data(), 0, ds::Sample::u16, ds::Channels::grey, camera};
  frame.metres_per_unit = 0.001;
  for (int index = 0; index < 30; ++index) {
    for (std::uint16_t& value : millimetres) value = 1980 + random() % 41;
    frame.stamp_ns += 33'333'333;
    pipeline.push(frame);
  }

  const ds::Plane depth = pipeline.read("depth");
  double before = 0, after = 0;
  for (int x = 0; x < camera.width; ++x) {
    before += std::abs(millimetres[240 * camera.width + x] - 2000);
    after += std::abs(depth.row<float>(240)[x] * 1000 - 2000);
  }
  std::printf("mean error: %.1f mm before, %.1f mm after\n", before / camera.width,
              after / camera.width);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
