#include <atomic>
#include <thread>

#include "core/error.h"
#include "interop/host_handoff.h"
#include "render/transfer.h"
#include "vulkan_test.h"

namespace depthscope::interop {
namespace {

std::byte pattern(int64_t frame, PlaneId plane, size_t position) {
  return static_cast<std::byte>((frame * 7 + plane * 31 + position) % 59);
}

// Gives every plane bytes that tell its frame, with padded rows.
class PatternBackend : public Backend {
 public:
  [[nodiscard]] std::string name() const override { return "pattern"; }
  [[nodiscard]] std::string device() const override { return ""; }
  void load(std::shared_ptr<const Plan> plan) override { plan_ = std::move(plan); }
  void run(const Frame& frame) override {
    if (frame.index < 0) fail("the backend broke");
    index_ = frame.index;
  }
  Result take(PlaneId id, Place /*place*/) override {
    const PlaneInfo& info = plan_->planes[id];
    PlaneView view{info.kind, info.camera.size, nullptr, padded_pitch(info.kind, info.camera.size)};
    const auto bytes = std::make_shared<std::vector<std::byte>>(view.bytes());
    view.data = bytes->data();
    for (size_t i = 0; i < view.row_bytes() * view.rows(); ++i) {
      view.row(i / view.row_bytes())[i % view.row_bytes()] = pattern(index_, id, i);
    }
    return {view, bytes};
  }
  void finish() override {}
  void advance() override {}
  std::vector<StepHistory> save_history() override { return {}; }
  void restore_history(const std::vector<StepHistory>& /*history*/) override {}
  void measure_stages(bool /*enabled*/) override {}
  std::span<const StageTime> stage_times() override { return {}; }

 private:
  std::shared_ptr<const Plan> plan_;
  int64_t index_ = 0;
};

std::shared_ptr<const Plan> plan_of_every_kind(Size size) {
  auto plan = std::make_shared<Plan>();
  plan->planes.push_back({Kind::depth, {size}, false});
  for (const Kind kind : {Kind::color, Kind::depth, Kind::mask, Kind::field, Kind::tensor}) {
    plan->planes.push_back({kind, {size}, true});
    ++size.width;
  }
  return plan;
}

class HandoffTest : public testing::VulkanTest {
 protected:
  // The second camera sits out every third moment.
  void produce(int64_t index, Size size = {13, 7}) {
    const auto plan = plan_of_every_kind(size);
    backend->load(plan);
    depthscope::Delivery moment(2);
    for (size_t camera = 0; camera < (index % 3 == 2 ? 1 : 2); ++camera) {
      handoff->start(camera, backend, *plan, {.index = index});
      moment[camera] = {plan, index};
    }
    handoff->collect(moment);
  }

  // The index of the frame that is drawn, having checked all its bytes; -1 when there is none.
  int64_t draw() {
    constexpr size_t room = 4096;
    render::Submission& submission = queue.begin();
    const std::span<const Delivery* const> cameras = handoff->acquire(submission);
    const Delivery* delivery = cameras[0];
    if (delivery != nullptr) {
      EXPECT_EQ(cameras[1]->sits_out, delivery->index % 3 == 2);
      EXPECT_EQ(cameras[1]->index, delivery->index - (cameras[1]->sits_out ? 1 : 0));
    }
    const int planes = delivery ? std::ssize(delivery->plan->planes) : 0;
    for (PlaneId id = 1; id < planes; ++id) {
      const render::Image& image = *delivery->image(id);
      download(submission.commands(), image, {0, 0, image.size()}, readback, id * room);
    }
    handoff->release(submission);
    queue.submit();
    queue.drain();
    for (PlaneId id = 1; id < planes; ++id) {
      const size_t bytes =
          delivery->image(id)->size().area() * pixel_bytes(delivery->plan->planes[id].kind);
      size_t wrong = 0;
      for (size_t i = 0; i < bytes; ++i) {
        wrong += readback.data()[id * room + i] != pattern(delivery->index, id, i);
      }
      EXPECT_EQ(wrong, 0U) << "frame " << delivery->index << ", plane " << id;
    }
    return delivery ? delivery->index : -1;
  }

  std::shared_ptr<Backend> backend = std::make_shared<PatternBackend>();
  render::HostBuffer readback{device, 1 << 15, VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  std::unique_ptr<Handoff> handoff = make_host_handoff(device, queue, 2);
};

TEST_F(HandoffTest, TheNewestFrameWinsAndCanBeDrawnAgain) {
  EXPECT_EQ(draw(), -1);
  for (int index = 0; index < 10; ++index) produce(index);
  EXPECT_TRUE(handoff->has_news());
  EXPECT_EQ(draw(), 9);
  EXPECT_FALSE(handoff->has_news());
  EXPECT_EQ(draw(), 9);
}

TEST_F(HandoffTest, AFailedRunLeavesTheLastFrameOnShow) {
  produce(3);
  EXPECT_THROW(produce(-1), Error);
  EXPECT_EQ(draw(), 3);
  produce(4);
  EXPECT_EQ(draw(), 4);
}

TEST_F(HandoffTest, MomentsArriveWholeAndInOrderWhileTheirSizesChange) {
  constexpr int last = 300;
  const std::jthread producer([&] {
    for (int index = 0; index <= last; ++index) {
      produce(index, {5 + index / 7 % 9, 3 + index / 11 % 5});
      std::this_thread::yield();
    }
  });
  for (int64_t seen = -1; seen < last;) {
    const int64_t index = draw();
    ASSERT_GE(index, seen);
    seen = index;
  }
}

}  // namespace
}  // namespace depthscope::interop
