#include "io/live/pairer.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>

#include "io/live/feed.h"

namespace depthscope::live {
namespace {

constexpr int64_t ms = 1'000'000, second = 1000 * ms, thirtieth = second / 30;
constexpr int64_t epoch = 1'700'000'000 * second;

struct Sent {
  int64_t arrives;
  size_t camera;
  int64_t index;
  int64_t taken_at;  // by the true clock
  int64_t stamp;
};

struct Sender {
  int64_t period = thirtieth, phase = 0, clock = epoch, latency = 10 * ms;
  int64_t start = 0, end = 6 * second;
  int64_t stamp_jitter = ms, arrival_jitter = 20 * ms;
};

std::vector<Sent> frames_of(const std::vector<Sender>& senders, unsigned seed) {
  std::mt19937_64 random(seed);
  const auto up_to = [&](int64_t most) { return static_cast<int64_t>(random() % (most + 1)); };
  std::vector<Sent> all;
  for (size_t camera = 0; camera < senders.size(); ++camera) {
    const Sender& sender = senders[camera];
    int64_t arrives = 0, index = 0;
    for (int64_t due = sender.start + sender.phase; due < sender.end; due += sender.period) {
      const int64_t at = due + up_to(sender.stamp_jitter);
      arrives = std::max(arrives, at + sender.latency + up_to(sender.arrival_jitter));
      all.push_back({arrives, camera, index++, at, at + sender.clock});
    }
  }
  return all;
}

// Plays the frames to a taker who keeps up, and checks what holds of any input.
struct Played {
  struct Paired {
    std::vector<const Sent*> frames;  // null where the camera sits out
    int64_t at = 0, delay = 0, spread = 0;
    size_t count = 0;
  };

  Played(size_t cameras, std::vector<Sent> frames)
      : pairer(cameras, Pairer::Keeps::queue), sent(std::move(frames)), own(cameras) {
    std::ranges::stable_sort(sent, {}, &Sent::arrives);
    for (const Sent& frame : sent) {
      wait_until(frame.arrives);
      own[frame.camera][frame.index] = &frame;
      pairer.add(frame.camera, {nullptr, frame.index, frame.stamp}, frame.arrives);
      take_all(frame.arrives);
    }
    wait_until(INT64_MAX);
    for (size_t camera = 0; camera < cameras; ++camera) {
      int64_t last = -1, taken = 0;
      for (const Paired& moment : moments) {
        if (!moment.frames[camera]) continue;
        EXPECT_GT(moment.frames[camera]->index, last);
        last = moment.frames[camera]->index;
        ++taken;
      }
      EXPECT_EQ(taken + pairer.dropped(camera), std::ssize(own[camera]));
    }
  }

  void wait_until(int64_t time) {
    for (auto due = pairer.deadline(); due && *due <= time; due = pairer.deadline()) {
      pairer.advance(*due);
      take_all(*due);
    }
  }

  void take_all(int64_t now) {
    while (const auto group = pairer.take()) {
      Paired moment{std::vector<const Sent*>(own.size()), INT64_MAX};
      int64_t latest = INT64_MIN;
      for (size_t camera = 0; camera < own.size(); ++camera) {
        if (!group->entries[camera]) continue;
        const Sent* frame = moment.frames[camera] = own[camera].at(group->entries[camera]->index);
        moment.at = std::min(moment.at, frame->taken_at);
        latest = std::max(latest, frame->taken_at);
        moment.delay = std::max(moment.delay, now - frame->arrives);
        ++moment.count;
      }
      moment.spread = latest - moment.at;
      EXPECT_GT(moment.count, 0);
      EXPECT_LE(moment.delay, Pairer::patience_ns);
      moments.push_back(moment);
    }
  }

  [[nodiscard]] std::vector<Paired> between(int64_t from, int64_t to) const {
    std::vector<Paired> some = moments;
    std::erase_if(some, [&](const Paired& moment) { return moment.at < from || moment.at >= to; });
    EXPECT_FALSE(some.empty());
    return some;
  }

  Pairer pairer;
  std::vector<Sent> sent;
  std::vector<std::map<int64_t, const Sent*>> own;
  std::vector<Paired> moments;
};

class Pairing : public ::testing::TestWithParam<unsigned> {
 protected:
  int64_t up_to(int64_t most) { return static_cast<int64_t>(random_() % (most + 1)); }
  static Played play(const std::vector<Sender>& senders) {
    return {senders.size(), frames_of(senders, GetParam())};
  }

 private:
  std::mt19937_64 random_{GetParam()};
};

TEST_P(Pairing, SynchronisedCamerasPairExactlyWhateverTheirLatency) {
  std::vector<Sender> senders(2 + up_to(5));
  for (Sender& sender : senders) sender.latency = up_to(200 * ms);
  const Played played = play(senders);
  ASSERT_EQ(played.moments.size(), played.own[0].size());
  for (const auto& moment : played.moments) {
    EXPECT_EQ(moment.count, senders.size());
    EXPECT_LE(moment.spread, ms);
  }
  for (size_t camera = 0; camera < senders.size(); ++camera)
    EXPECT_EQ(played.pairer.shift_ns(camera), 0);
}

TEST_P(Pairing, FreeRunningCamerasSettleWithNoneSittingOut) {
  std::vector<Sender> senders(2 + up_to(1));
  for (Sender& sender : senders) sender.phase = up_to(thirtieth);
  if (GetParam() == 0) senders = {{}, {.phase = thirtieth / 2}};
  const Played played = play(senders);
  int partial = 0;
  for (const auto& moment : played.between(second / 10, 5 * second)) {
    EXPECT_LT(moment.spread, thirtieth * 3 / 4);
    partial += moment.count < senders.size() ? 1 : 0;
  }
  EXPECT_LE(partial, 2);
}

TEST_P(Pairing, ASlowerCameraSitsOutAndDelaysNobody) {
  std::vector<Sender> senders{{}, {.period = thirtieth * (2 + up_to(3))}};
  const size_t slow = up_to(1);
  std::swap(senders[1], senders[slow]);
  const Played played = play(senders);
  EXPECT_EQ(played.pairer.dropped(0) + played.pairer.dropped(1), 0);
  for (const auto& moment : played.between(second, 5 * second)) {
    EXPECT_TRUE(moment.frames[1 - slow]);
    EXPECT_LE(moment.spread, ms);
    EXPECT_LE(moment.delay, moment.frames[slow] ? 22 * ms : 0);
  }
}

TEST_P(Pairing, AStallHoldsUpTheOthersOnceAndItsBacklogShiftsNoClock) {
  const size_t stalled = up_to(2);
  std::vector<Sent> sent = frames_of({{}, {}, {}}, GetParam());
  for (Sent& frame : sent)
    if (frame.camera == stalled && frame.taken_at > second)
      frame.arrives = std::max(frame.arrives, 4 * second);
  const Played played(3, sent);
  for (const auto& moment : played.between(second * 3 / 2, 3 * second)) {
    EXPECT_EQ(moment.count, 2);
    EXPECT_LE(moment.delay, 22 * ms);
  }
  for (const auto& moment : played.between(second * 9 / 2, 6 * second)) {
    EXPECT_EQ(moment.count, 3);
    EXPECT_LE(moment.spread, ms);
  }
  EXPECT_EQ(played.pairer.shift_ns(stalled), 0);
  EXPECT_EQ(played.pairer.dropped((stalled + 1) % 3), 0);
}

TEST_P(Pairing, AnUnrelatedClockIsShiftedAndThoseThatShareItStayExact) {
  const int64_t clock = up_to(1) == 0 ? up_to(second) : epoch + 2 * second + up_to(epoch);
  const Played played = play(
      {{}, {.clock = clock, .start = 9 * thirtieth}, {.clock = clock, .start = 18 * thirtieth}});
  EXPECT_EQ(played.pairer.shift_ns(0), 0);
  EXPECT_NEAR(played.pairer.shift_ns(1) - (epoch - clock), 0, 25 * ms);
  EXPECT_EQ(played.pairer.shift_ns(2), played.pairer.shift_ns(1));
  int partial = 0;
  for (const auto& moment : played.between(second, 5 * second)) {
    EXPECT_LE(moment.spread, thirtieth + ms);
    partial += moment.count < 3 ? 1 : 0;
  }
  EXPECT_LE(partial, 4);
}

TEST_P(Pairing, AClockTooFarOutToWaitForIsShiftedToo) {
  const int64_t error = (300 * ms + up_to(600 * ms)) * (up_to(1) == 0 ? 1 : -1);
  const Played played = play({{}, {.clock = epoch + error}});
  EXPECT_NEAR(played.pairer.shift_ns(0) - played.pairer.shift_ns(1), error, 25 * ms);
  int partial = 0;
  for (const auto& moment : played.between(3 * second, 5 * second))
    partial += moment.count < 2 ? 1 : 0;
  EXPECT_LE(partial, 2);
}

TEST_P(Pairing, CamerasThatLoopTogetherStayPaired) {
  const int64_t loop = thirtieth * (15 + up_to(60));
  std::vector<Sent> sent = frames_of({{}, {}}, GetParam());
  for (Sent& frame : sent) frame.stamp = epoch + frame.taken_at % loop;
  const Played played(2, sent);
  for (const auto& moment : played.moments) {
    EXPECT_EQ(moment.count, 2);
    EXPECT_LE(moment.spread, ms);
  }
}

TEST_P(Pairing, AnyStampsAtAllAreHeldInBoundedMemoryAndTime) {
  const size_t cameras = 1 + up_to(4);
  const auto keeps = up_to(1) == 0 ? Pairer::Keeps::newest : Pairer::Keeps::queue;
  Pairer pairer(cameras, keeps);
  const auto arrival = std::make_shared<const Arrival>();
  std::vector<int64_t> stamps(cameras);
  int64_t now = 0, unaccounted = 0;
  for (int64_t i = 0; i < 3000; ++i) {
    now += up_to(100) == 0 ? up_to(3 * second) : up_to(ms);
    const size_t camera = std::min(up_to(cameras - 1), up_to(cameras - 1));
    int64_t& stamp = stamps[camera];
    stamp =
        up_to(50) == 0 ? up_to(INT64_MAX / 2) : std::max<int64_t>(0, stamp + up_to(50 * ms) - ms);
    pairer.add(camera, {arrival, i, up_to(30) == 0 ? std::nullopt : std::optional(stamp)}, now);
    ++unaccounted;
    if (up_to(200) == 0) pairer.give_up_on(camera, now);
    ASSERT_LE(arrival.use_count() - 1, cameras * (Pairer::max_waiting + Pairer::max_ready));
    ASSERT_GT(pairer.deadline().value_or(INT64_MAX), now);
  }
  pairer.advance(now + Pairer::patience_ns);
  while (const auto group = pairer.take())
    for (const auto& entry : group->entries) unaccounted -= entry ? 1 : 0;
  for (size_t camera = 0; camera < cameras; ++camera) unaccounted -= pairer.dropped(camera);
  EXPECT_EQ(unaccounted, 0);
  EXPECT_EQ(arrival.use_count(), 1);
}

INSTANTIATE_TEST_SUITE_P(Seeds, Pairing, ::testing::Range(0U, 30U));

TEST(Pairer, ALoneCameraIsNeverDelayedShiftedOrRefused) {
  Pairer pairer(1, Pairer::Keeps::newest);
  for (const int64_t stamp : {epoch, epoch, int64_t{5}, epoch * 2, epoch}) {
    pairer.add(0, {nullptr, 0, stamp}, 0);
    const Pairer::Entry entry = pairer.take().value().entries[0].value();
    EXPECT_EQ(entry.stamp_ns, stamp);
    EXPECT_EQ(entry.shift_ns, 0);
  }
}

TEST(Pairer, ACameraThatHasEndedIsNotWaitedFor) {
  Pairer pairer(2, Pairer::Keeps::newest);
  pairer.add(0, {nullptr, 0, epoch}, 0);
  EXPECT_FALSE(pairer.has_ready());
  pairer.give_up_on(1, 0);
  EXPECT_TRUE(pairer.take());
  pairer.add(0, {nullptr, 1, epoch + thirtieth}, thirtieth);
  EXPECT_TRUE(pairer.take());
}

TEST(Pairer, ASlowTakerGetsTheFullestMomentAndThenTheNewest) {
  Pairer pairer(2, Pairer::Keeps::newest);
  for (int64_t i = 0; i < 12; ++i) {
    pairer.add(0, {nullptr, i, i * thirtieth}, i * thirtieth);
    if (i % 3 == 0) pairer.add(1, {nullptr, i, i * thirtieth}, i * thirtieth);
  }
  EXPECT_EQ(pairer.take().value().entries[1].value().index, 9);
  EXPECT_EQ(pairer.take().value().entries[0].value().index, 11);
  EXPECT_FALSE(pairer.take());
}

}  // namespace
}  // namespace depthscope::live
