#include <gtest/gtest.h>

#include <atomic>
#include <cstdlib>

#include "checks/chain_cases.h"
#include "cpu/backend.h"
#include "engine/engine.h"
#include "tests/engine/tiny_model.h"
#include "tests/engine/walk.h"

namespace {
std::atomic<int64_t> allocations = 0;
}

// The linker sends our own code's calls of `operator new`, plain and aligned, through these.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {
void* __real__Znwm(size_t bytes);
void* __real__ZnwmSt11align_val_t(size_t bytes, size_t alignment);
void* __wrap__Znwm(size_t bytes) {
  ++allocations;
  return __real__Znwm(bytes);
}
void* __wrap__ZnwmSt11align_val_t(size_t bytes, size_t alignment) {
  ++allocations;
  return __real__ZnwmSt11align_val_t(bytes, alignment);
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace depthscope::testing {
namespace {

TEST(Allocation, NothingIsAllocatedAfterTheFirstFrame) {
  for (ChainCase& chain : chain_cases()) {
    for (PassEntry& entry : chain.preset.passes)
      if (entry.pass->find_parameter("scene") >= 0 && entry.out == "d")
        entry.set("scene", std::string("demo:150x71"));
    std::vector<Frame> frames = chain.frames({150, 71});
    frames[0].pose.reset();  // so that the one warning of that comes with the first frame
    const std::vector<std::string> wanted = chain.wanted();
    Engine engine(cpu::make_backend);
    engine.configure(chain.preset, {wanted});
    const int64_t at_start = allocations;
    engine.push(frames[0]);
    engine.deliver();
    const int64_t after_first = allocations;
    ASSERT_GT(after_first, at_start) << "allocations are not being counted";
    for (const Frame& frame : frames) {
      engine.push(frame);
      for (const std::string& name : wanted) engine.read(name);
    }
    EXPECT_EQ(allocations - after_first, 0) << chain.name;
  }
}

TEST_F(TinyModel, ANetworkAndItsFittingAllocateNothingPerFrame) {
  const std::vector<Frame> frames = random_frames({.size = {70, 35}, .count = 12});
  for (const bool may_lag : {false, true}) {
    Engine engine(cpu::make_backend);
    engine.set_pace({.may_lag = may_lag});
    engine.configure(preset("Neg", ", {type = 'fit_depth'}"), {{"depth"}});
    const auto settle_on = [&](const Frame& frame) {
      for (engine.push(frame); engine.finish()[0].lags; engine.push_again()) await_news(engine);
    };
    for (int index = 0; index < 3; ++index) settle_on(frames[index]);
    const int64_t when_warm = allocations;
    std::ranges::for_each(frames, settle_on);
    EXPECT_EQ(allocations - when_warm, 0) << may_lag;
  }
}

TEST(Allocation, TrackingUsesItsKeyframesAgain) {
  const std::vector<Frame> frames = Walk{.pace = 4}.frames(40);
  Engine engine(cpu::make_backend);
  engine.configure(load_preset("steady"), {{"depth"}});
  for (int index = 0; index < 2; ++index) engine.push(frames[index]);
  const int64_t when_warm = allocations;
  for (const Frame& frame : std::span(frames).subspan(2)) engine.push(frame);
  EXPECT_EQ(allocations - when_warm, 0);
}

TEST(Allocation, NothingIsAllocatedForARigWhoseResultsAreHeldAWhile) {
  const std::vector<Frame> frames = random_frames({.size = {70, 35}, .count = 12});
  std::vector<Moment> moments;
  moments.reserve(frames.size());
  for (const Frame& frame : frames) moments.push_back({.frames = {frame, frame}});
  Engine engine(cpu::make_backend, 2);
  engine.configure(parse_preset("pass = [{type = 'temporal'}]", "test"), {{"depth", "color"}});
  std::array<Delivery, 3> held;
  int64_t when_warm = 0;
  for (size_t index = 0; index < moments.size(); ++index) {
    if (index == 2 * held.size()) when_warm = allocations;
    engine.push(moments[index]);
    held[index % held.size()] = engine.deliver();
  }
  EXPECT_EQ(allocations - when_warm, 0);
}

}  // namespace
}  // namespace depthscope::testing
