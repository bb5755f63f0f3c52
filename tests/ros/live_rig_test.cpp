#include <gtest/gtest.h>

#include <atomic>
#include <thread>

#include "io/live.h"
#include "io/live/feed.h"
#include "io/raw_image.h"

namespace depthscope {
namespace {

const std::vector<std::string> two_programs{"program:", "program:"};

live::Arrival wall_at(int64_t stamp_ns) {
  static const uint16_t pixels[4] = {1000, 1000, 1000, 1000};
  live::Arrival arrival{.stamp_ns = stamp_ns};
  arrival.recording.depth =
      live::track_of(raw_image({std::as_bytes(std::span(pixels))}, {{2, 2}, Sample::u16}));
  return arrival;
}

size_t frames_in(const Moment& moment) {
  return (moment.frames.at(0) ? 1 : 0) + (moment.frames.at(1) ? 1 : 0);
}

TEST(LiveRig, AFrameIsGivenThoughItsPartnerNeverComesAndNothingFollows) {
  std::atomic<int> feeds = 0;
  const auto feed = [&](live::Inbox& inbox, const std::stop_token& stop) {
    if (feeds++ == 0) inbox.deliver(wall_at(5));
    while (!stop.stop_requested()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  };
  const auto rig = open_live(two_programs, {.program_feed = feed});
  EXPECT_EQ(frames_in(rig->next().value()), 1);
  EXPECT_FALSE(rig->described());
}

TEST(LiveRig, ACameraWhoseFramesAreRefusedSitsOutAndIsNamed) {
  std::atomic<int> feeds = 0;
  const auto feed = [&](live::Inbox& inbox, const std::stop_token&) {
    live::Arrival arrival = wall_at(5);
    if (feeds++ == 0) arrival.recording.depth.read = [](size_t) -> Image { fail("is torn"); };
    inbox.deliver(arrival);
  };
  const auto rig = open_live(two_programs, {.program_feed = feed}, {.wants_every_frame = true});
  std::optional<Moment> moment;
  while (!moment) {
    try {
      moment = rig->poll();
    } catch (const Error&) {
      continue;  // the two were started too far apart to pair
    }
  }
  EXPECT_EQ(frames_in(*moment), 1);
  EXPECT_EQ(rig->warnings().at(0), "program:: frame 0: is torn");
}

TEST(LiveRig, ASuccessorGivesTheLastMomentAgainWithoutConnectingAgain) {
  std::atomic<int> feeds = 0;
  SourceOptions options{.program_feed = [&](live::Inbox& inbox, const std::stop_token&) {
    ++feeds;
    inbox.deliver(wall_at(5));
  }};
  auto rig = open_live({"program:"}, options);
  ASSERT_TRUE(rig->next());
  options.depth_scale = 0.5;
  for (int times = 0; times < 2; ++times)
    rig = open_live({"program:"}, options, {.succeeds = rig.get()});
  EXPECT_EQ(rig->description(0)->info().depth_scale, 0.5);
  EXPECT_EQ(rig->next().value().frames.at(0).value().depth().pixels.format.metres_per_unit, 0.5F);
  EXPECT_FALSE(rig->next());
  EXPECT_EQ(feeds, 1);
}

}  // namespace
}  // namespace depthscope
