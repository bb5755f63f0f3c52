// Passes that work in tiles, strips and bands, on a frame that has many of each and at their widest
// reach. A plain reference is too slow for every pixel, so a sample is compared.
#include <random>

#include "tests/passes/trial.h"

namespace depthscope::testing {
namespace {

constexpr Size large_size{1283, 719};

// Discs from 2 to 260 pixels across, so that distances and windows of every length meet an edge.
Frame frame_of_discs() {
  std::mt19937 random(5);
  std::vector<std::array<int, 3>> discs;
  for (int radius = 130; radius > 0; radius = radius * 4 / 5) {
    const auto x = static_cast<int>(random() % large_size.width);
    discs.push_back({x, static_cast<int>(random() % large_size.height), radius});
  }
  Frame frame = depth_frame(large_size, [&](int x, int y) {
    for (const auto& [u, v, radius] : discs)
      if ((x - u) * (x - u) + (y - v) * (y - v) < radius * radius) return 1 + x * 5e-4F;
    return random() % 9 == 0 ? 0 : 2.5F + y * 1e-3F;
  });
  frame.set("color", *random_frames({.size = large_size, .count = 1}).front().find("color"));
  frame.find("color")->camera = frame.depth().camera;
  return frame;
}

class LargeFrame : public ::testing::Test {
 protected:
  // The corners, then pixels anywhere, and as many that lie beside a multiple of 64.
  static std::vector<Spot> sample(size_t count) {
    constexpr int right = large_size.width - 1, bottom = large_size.height - 1;
    std::vector<Spot> spots{{0, 0}, {right, 0}, {0, bottom}, {right, bottom}};
    std::mt19937 random(count);
    const auto up_to = [&](int last) { return static_cast<int>(random() % (last + 1)); };
    while (spots.size() < count) {
      spots.push_back({up_to(right), up_to(bottom)});
      const int seam = 64 + 64 * up_to(right / 64 - 1);
      spots.push_back({seam - up_to(1), up_to(bottom)});
    }
    return spots;
  }

  Frame frame = frame_of_discs();
};

TEST_F(LargeFrame, BlurIsAGaussian) {
  for (const auto& [name, sigma, tolerance, count] : {std::tuple{"picture", 3.0, 1.0, 4000},
                                                      {"picture", 32.0, 1.0, 60},
                                                      {"soft", 11.0, 1.0, 600},
                                                      {"ingested", 20.0, 1e-4, 200}}) {
    Trial trial(frame, fmt::format("type='blur', in='{}', sigma={}, mask='soft', invert=true", name,
                                   sigma));
    trial.expect_at(sample(count), tolerance, gaussian_outside(trial[name], trial["soft"], sigma));
  }
}

TEST_F(LargeFrame, MorphologyIsTheExtremeOfItsWindow) {
  for (const auto& [radius, is_disk] : {std::pair{64, false}, {23, false}, {64, true}}) {
    for (const int sign : {-1, 1}) {
      // Long slopes have every level, so that a wrong window shows anywhere.
      Trial trial(
          frame,
          fmt::format(
              "type='sdf', in='near', max_distance=400}}, "
              "{{type='feather', in='result', out='slopes', width=500, shift=-120}}, "
              "{{type='morphology', in='slopes', out='result', op='{}', radius={}, shape='{}'",
              sign > 0 ? "dilate" : "erode", radius, is_disk ? "disk" : "square"));
      trial.expect_at(sample(400), 0, window_extreme(trial["slopes"], radius, is_disk, sign));
    }
  }
}

TEST_F(LargeFrame, DistancesAreExact) {
  const Numbers near = Trial(frame, "type='temporal'")["near"];
  const std::vector<Spot> spots = sample(300);
  const Numbers exact(OwnedPlane(Kind::field, large_size));
  for (const auto [x, y] : spots) exact.view.as<float>().at(x, y) = signed_distance(near, x, y);
  for (const double cap : {32.0, 127.0, 16384.0})
    Trial(frame, fmt::format("type='sdf', in='near', max_distance={}", cap))
        .expect_at(spots, 0, [&](int x, int y, int) { return std::clamp(exact(x, y), -cap, cap); });
}

}  // namespace
}  // namespace depthscope::testing
