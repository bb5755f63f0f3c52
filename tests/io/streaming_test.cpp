#include <gtest/gtest.h>

#include <atomic>
#include <random>

#include "cpu/backend.h"
#include "engine/export.h"
#include "io/frame_cache.h"
#include "io/support/bytes.h"
#include "tests/support/error_text.h"
#include "tests/support/scratch_folder.h"

namespace depthscope::testing {
namespace {

namespace fs = std::filesystem;

// Frames of one pixel, which is 1000 plus the frame's number.
class Streaming : public ::testing::Test {
 protected:
  static constexpr int frames = 400;

  void SetUp() override {
    for (int i = 0; i < frames; ++i)
      folder.write(fmt::format("in/{}.pgm", i), fmt::format("P2 1 1 65535 {}\n", 1000 + i));
    source = open_source(folder / "in");
    job.sink.path = folder / "out";
    control.make_backend = [] { return cpu::make_backend(); };
  }

  ExportResult run() { return export_frames(Rig(source), job, control); }
  [[nodiscard]] int64_t frames_written() const { return open_source(job.sink.path)->info().frames; }

  ScratchFolder folder;
  std::shared_ptr<const Source> source;
  ExportJob job;
  ExportControl control;
};

// Counts the frames that are alive, and can only estimate its stamps.
class WatchedSource final : public Source {
 public:
  explicit WatchedSource(std::shared_ptr<const Source> inner) : inner_(std::move(inner)) {}

  [[nodiscard]] const SourceInfo& info() const override { return inner_->info(); }
  [[nodiscard]] int64_t stamp_ns(int64_t index) const override {
    return inner_->stamp_ns(index) + 99;
  }
  [[nodiscard]] Frame read(int64_t index) const override {
    Frame frame = inner_->read(index);
    ++alive;
    frame.depth().owner = {nullptr, [this, owner = frame.depth().owner](const void*) { --alive; }};
    return frame;
  }

  mutable std::atomic<int> alive = 0;

 private:
  std::shared_ptr<const Source> inner_;
};

TEST_F(Streaming, CacheGivesAnyFrameAndKeepsToItsBudget) {
  const auto watched = std::make_shared<WatchedSource>(source);
  FrameCache cache(watched, {.budget_bytes = 20, .frames_ahead = 4, .threads = 2, .wraps = true});
  std::mt19937 random(3);
  for (int step = 0, index = 0; step < 2000; ++step) {
    index = (step % 7 == 0 ? random() : index + 1) % frames;
    ASSERT_EQ(load<uint16_t>(cache.get(index).depth().pixels.data), 1000 + index);
    ASSERT_LE(watched->alive, 10 + 2);  // each thread may hold one more
  }
}

TEST_F(Streaming, ADamagedFrameDoesNotStopTheNext) {
  folder.write("in/0.pgm", "P2 1");
  FrameCache cache(open_source(folder / "in"), {});
  EXPECT_NE(error_text([&] { cache.get(0); }).find("0.pgm: damaged"), std::string::npos);
  EXPECT_EQ(load<uint16_t>(cache.get(1).depth().pixels.data), 1001);
}

TEST_F(Streaming, ExportReportsTheFramesThatOnlyMakeHistory) {
  std::vector<int64_t> reached;
  control.on_progress = [&](int64_t frame) { reached.push_back(frame); };
  job.first = 3;
  job.end = 5;
  EXPECT_EQ(run().written, 2);
  EXPECT_EQ(reached, (std::vector<int64_t>{3, 4}));
  reached.clear();
  job.preset = parse_preset("[[pass]]\ntype = \"temporal\"", "test");
  job.sink.force = true;
  EXPECT_EQ(run().written, 2);
  EXPECT_EQ(reached, (std::vector<int64_t>{0, 1, 2, 3, 4}));
}

TEST_F(Streaming, AStoppedExportKeepsItsFrames) {
  std::stop_source stop;
  control.stop = stop.get_token();
  control.on_progress = [&](int64_t frame) {
    if (frame == 6) stop.request_stop();
  };
  const ExportResult result = run();
  EXPECT_TRUE(result.was_stopped);
  EXPECT_EQ(result.written, 7);
  EXPECT_EQ(frames_written(), 7);
}

TEST_F(Streaming, AnInputThatVanishesIsNamed) {
  control.on_progress = [&](int64_t /*frame*/) { fs::remove(folder / "in/300.pgm"); };
  EXPECT_NE(error_text([&] { run(); }).find("300.pgm: cannot be read"), std::string::npos);
  EXPECT_EQ(frames_written(), 300);
}

TEST_F(Streaming, AnOutputThatVanishesIsNamed) {
  control.on_progress = [&](int64_t frame) {
    if (frame == 5) fs::rename(job.sink.path, folder / "moved");
  };
  EXPECT_NE(error_text([&] { run(); }).find(".png: cannot be written"), std::string::npos);
}

TEST_F(Streaming, PartsCorrectEstimatedStampsTogether) {
  const auto exact = std::exchange(source, std::make_shared<WatchedSource>(source));
  for (const int part : {1, 0, 2}) {
    job.first = 10 * part;
    job.end = job.first + 10;
    run();
  }
  const auto written = open_source(job.sink.path);
  ASSERT_EQ(written->info().frames, 30);
  for (int i = 0; i < 30; ++i) EXPECT_EQ(written->stamp_ns(i), exact->stamp_ns(i));
}

}  // namespace
}  // namespace depthscope::testing
