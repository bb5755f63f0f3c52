#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <random>
#include <thread>
#include <utility>

#include "io/image/image.h"
#include "io/live.h"
#include "io/support/bytes.h"
#include "tests/support/error_text.h"
#include "tests/support/scratch_folder.h"

namespace depthscope {
namespace {

using State = LiveStatus::State;

// Standard input is a pipe that the test writes raw frames to.
class Live : public ::testing::Test {
 protected:
  void SetUp() override {
    int ends[2];
    ASSERT_EQ(pipe(ends), 0);
    dup2(ends[0], STDIN_FILENO);
    close(ends[0]);
    writing_end_ = ends[1];
    source = open_live({"-"}, {}, {.on_change = [this] { ++changes; }});
  }

  void TearDown() override {
    source.reset();
    end_input();
  }

  void end_input() { close(std::exchange(writing_end_, -1)); }

  // Noise, which does not compress, after a first pixel of `number`.
  void send(uint16_t number, std::string_view words = "depth=u16 depth_scale=0.0005") {
    std::string frame = fmt::format("frame size=32x32 stamp_ns={} {}\n", number * 1000, words);
    frame.append(reinterpret_cast<const char*>(&number), sizeof number);
    for (int i = 2; i < 32 * 32 * 2; ++i) frame += static_cast<char>(random_());
    const int64_t before = source->status(0).received;
    ASSERT_EQ(write(writing_end_, frame.data(), frame.size()), std::ssize(frame));
    while (source->status(0).received == before) std::this_thread::yield();
  }

  static uint16_t number_of(const Frame& frame) {
    return load<uint16_t>(frame.depth().pixels.data);
  }

  testing::ScratchFolder folder;
  std::atomic<int> changes = 0;
  std::unique_ptr<LiveRig> source;

 private:
  int writing_end_ = -1;
  std::mt19937 random_{1};
};

TEST_F(Live, ShowsTheNewestFrameAndCountsTheRest) {
  EXPECT_FALSE(source->poll());
  EXPECT_EQ(source->status(0).state, State::connecting);
  EXPECT_EQ(source->description(0), nullptr);
  for (uint16_t number = 1; number <= 5; ++number) send(number);

  const Frame frame = source->poll().value().frames.at(0).value();
  EXPECT_EQ(number_of(frame), 5);
  EXPECT_EQ(frame.index, 4);
  EXPECT_EQ(frame.stamp_ns(), 5000);
  EXPECT_FALSE(source->poll());
  EXPECT_EQ(source->status(0).state, State::connected);
  EXPECT_EQ(source->status(0).dropped, 4);
  EXPECT_EQ(source->description(0)->info().depth_scale, 0.0005);
  EXPECT_GE(changes, 4);
}

TEST_F(Live, TheLastFrameOutlivesTheEnd) {
  send(1);
  end_input();
  EXPECT_TRUE(source->next());
  EXPECT_FALSE(source->next());
  EXPECT_EQ(source->status(0).state, State::ended);
  EXPECT_EQ(source->status(0).reason, "");
}

TEST_F(Live, AStopEndsAWait) {
  std::optional<Moment> moment = Moment{};
  {
    const std::jthread waiter([&](const std::stop_token& stop) { moment = source->next(stop); });
  }
  EXPECT_FALSE(moment);
}

TEST_F(Live, CarriesOnAfterAFrameThatIsRefused) {
  send(1, "depth=u8 color=grey");
  EXPECT_NE(testing::error_text([&] { source->next(); }).find("frame 0: is 8-bit"),
            std::string::npos);
  send(2);
  EXPECT_EQ(number_of(source->next().value().frames.at(0).value()), 2);
}

TEST_F(Live, ARawRecordingHasEveryFrameThoughNoneIsTaken) {
  send(1);
  source->start_recording({folder / "raw.mcap"});
  EXPECT_TRUE(source->recording().is_on);
  for (uint16_t number = 2; number <= 41; ++number) send(number);
  const RecordingStatus status = source->stop_recording();
  send(42);
  EXPECT_FALSE(status.is_on);
  EXPECT_EQ(status.written, 40);
  EXPECT_EQ(status.lost, 0);

  const auto recording = open_source(folder / "raw.mcap");
  ASSERT_EQ(recording->info().frames, 40);
  for (int i = 0; i < 40; ++i) {
    const Frame frame = recording->read(i);
    EXPECT_EQ(load<float>(frame.depth().pixels.data), (i + 2) * 0.0005F);
    EXPECT_EQ(frame.stamp_ns(), (i + 2) * 1000);
  }
}

TEST_F(Live, ARawRecordingKeepsInfraredPosesAndLenses) {
  const std::string words = "depth=u8 depth_scale=0.01 infrared=u8 intrinsics=";
  source->start_recording({folder / "raw.mcap"});
  send(1, words + "20,20,16,16 pose=1,2,3,0,0,1,0");
  const Frame first = source->poll().value().frames.at(0).value();
  send(2, words + "40,40,16,16");
  source->stop_recording();

  const auto recording = open_source(folder / "raw.mcap");
  const Frame kept = recording->read(0), zoomed = recording->read(1);
  EXPECT_EQ(kept.pose, (Pose{{-1, 0, 0}, {0, -1, 0}, {0, 0, 1}, {1, 2, 3}}));
  EXPECT_EQ(kept.pose, first.pose);
  EXPECT_FALSE(zoomed.pose);
  EXPECT_EQ(kept.shape(), first.shape());
  EXPECT_EQ(zoomed.depth().camera.fx, 40);
  ASSERT_TRUE(zoomed.find("infrared"));
  EXPECT_EQ(zoomed.find("infrared")->camera, zoomed.depth().camera);
  for (int x = 0; x < 32; ++x)
    EXPECT_EQ(sample_at(kept.find("infrared")->pixels, x, 9),
              sample_at(first.find("infrared")->pixels, x, 9));
}

TEST_F(Live, DestroyingTheSourceCompletesItsRecording) {
  source->start_recording({folder / "raw.mcap"});
  send(1);
  source.reset();
  EXPECT_EQ(open_source(folder / "raw.mcap")->info().frames, 1);
}

TEST_F(Live, ARecordingReportsWhatAFullDiskLost) {
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit small{30'000, before.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  source->start_recording({folder / "raw.mcap"});
  for (uint16_t number = 1; number <= 40; ++number) send(number);
  const RecordingStatus status = source->stop_recording();
  setrlimit(RLIMIT_FSIZE, &before);

  EXPECT_GT(status.written, 2);
  EXPECT_GT(status.lost, 20);
  EXPECT_EQ(status.written + status.lost, 40);
  EXPECT_NE(status.problem.find("raw.partial.mcap"), std::string::npos);
  EXPECT_GE(open_source(folder / "raw.partial.mcap")->info().frames, status.written);
}

TEST_F(Live, ARecordingIsRefusedAtOnceAndAnEmptyOneLeavesNothing) {
  const std::filesystem::path taken = folder.write("taken.mcap", "precious");
  EXPECT_THROW(source->start_recording({taken}), Error);
  EXPECT_THROW(source->start_recording({folder / "raw.png"}), Error);
  source->start_recording({folder / "raw.mcap"});
  EXPECT_THROW(source->start_recording({folder / "second.mcap"}), Error);
  EXPECT_EQ(source->stop_recording().written, 0);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

}  // namespace
}  // namespace depthscope
