#include <gtest/gtest.h>

#include <random>
#include <thread>

#include "tests/io/read_all.h"

namespace depthscope::testing {
namespace {

class Seeking : public ::testing::TestWithParam<const char*> {};

TEST_P(Seeking, ThreadsThatJumpAboutGetTheFramesOfPlainPlayback) {
  const std::string file = std::string(DEPTHSCOPE_SAMPLES "/long/") + GetParam();
  const auto content = [](const Frame& frame) {
    return pixels_of(frame.depth()) + (frame.find("color") ? pixels_of(*frame.find("color")) : "");
  };
  const std::shared_ptr<const Source> played = open_source(file), sought = open_source(file);
  std::vector<std::string> frames(played->info().frames);
  ASSERT_EQ(frames.size(), 150);
  for (size_t i = 0; i < frames.size(); ++i) frames[i] = content(played->read(i));

  std::array<std::jthread, 5> threads;
  for (size_t seed = 0; seed < threads.size(); ++seed) {
    threads[seed] = std::jthread([&, seed] {
      std::mt19937 random(seed);
      size_t at = 0;
      for (int step = 0; step < 80; ++step) {
        at = (step % 4 == 0 ? random() : at + frames.size() - 2 + random() % 6) % frames.size();
        EXPECT_NO_THROW(EXPECT_TRUE(content(sought->read(at)) == frames[at]) << "frame " << at);
      }
    });
  }
}

INSTANTIATE_TEST_SUITE_P(Samples, Seeking, ::testing::Values("h264.mkv", "hevc.mp4", "a.npz"));

}  // namespace
}  // namespace depthscope::testing
