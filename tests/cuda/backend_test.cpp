#include <cmath>
#include <thread>

#include "cuda/handles.h"
#include "tests/cuda/cuda_test.h"
#include "tests/support/error_text.h"

namespace depthscope::cuda {
namespace {

using testing::error_text;

class CudaBackend : public CudaTest {
 protected:
  CudaBackend() { load(); }

  void load(bool fuse = true) {
    plan = std::make_shared<const Plan>(make_plan(preset, frames[0].shape(), {{"depth"}, fuse}));
    cpu->load(plan);
    gpu->load(plan);
  }

  // Nothing is read, so nothing makes the stand-in catch up.
  void play(size_t first, size_t end) {
    for (size_t i = first; i < end; ++i) {
      for (depthscope::Backend* backend :
           {cpu.get(), static_cast<depthscope::Backend*>(gpu.get())}) {
        backend->advance();
        backend->run(frames.at(i));
      }
    }
  }

  std::string difference() {
    const PlaneId depth = plan->find("depth");
    return first_difference(OwnedPlane(gpu->read(depth)), OwnedPlane(cpu->read(depth)));
  }

  std::vector<Frame> frames = random_frames({.size = {70, 35}, .count = 12});
  Preset preset = parse_preset("[[pass]]\ntype = 'temporal'\nhold = 2\nthreshold = 0.2", "test");
  std::shared_ptr<const Plan> plan;
};

TEST_F(CudaBackend, TakesFramesFromOneDeviceBufferThatItsOwnerKeepsRewriting) {
  const Stream owners = make_stream();
  constexpr size_t pitch = 1002;
  const DeviceBytes buffer = allocate_device(pitch * 35);
  Frame on_device;
  for (const Frame& frame : frames) {
    const RawView& host = frame.depth().pixels;
    check(cudaMemcpy2DAsync(buffer.get(), pitch, host.data, host.pitch, host.row_bytes(), 35,
                            cudaMemcpyHostToDevice, owners.get()),
          "fill the buffer");
    on_device = frame;
    on_device.depth().pixels = {buffer.get(), host.size, pitch, host.format, true, owners.get()};
    cpu->advance();
    cpu->run(frame);
    gpu->advance();
    gpu->run(on_device);
  }
  EXPECT_EQ(difference(), "");

  const RawView& last = frames.back().depth().pixels;
  std::vector<std::byte> back(last.row_bytes() * 35);
  download(on_device.depth().pixels, back.data());
  EXPECT_EQ(std::memcmp(&back[last.row_bytes() * 34], last.row(34), last.row_bytes()), 0);
}

TEST_F(CudaBackend, KeepsFramesInFlightApart) {
  play(0, 2);
  EXPECT_EQ(shim::counts().kernels_run, 0) << "the second upload waited for the first frame";
  play(2, 12);
  EXPECT_EQ(difference(), "");
}

TEST_F(CudaBackend, IsDoneWithAFrameWhenRunReturns) {
  gpu->run(random_frames({.size = {70, 35}}).front());
  cpu->run(random_frames({.size = {70, 35}}).front());
  EXPECT_EQ(difference(), "");
}

TEST_F(CudaBackend, MakesNothingNewOnceWarm) {
  gpu->measure_stages(true);
  play(0, 2);
  EXPECT_EQ(difference(), "");
  const shim::Counts warm = shim::counts();
  for (size_t i = 2; i < 12; ++i) {
    play(i, i + 1);
    EXPECT_EQ(difference(), "");
  }
  EXPECT_EQ(shim::counts().allocations, warm.allocations);
  EXPECT_EQ(shim::counts().graphs, warm.graphs);
  EXPECT_EQ(shim::counts().live_objects, warm.live_objects);
}

TEST_F(CudaBackend, ReusesItsGraphsWhenNanMeansNoReading) {
  frames = random_frames({.size = {70, 35}, .count = 12, .depth_sample = Sample::f32});
  for (Frame& frame : frames) frame.depth().pixels.format.invalid = NAN;
  play(0, 2);
  const int warm = shim::counts().graphs;
  play(2, 12);
  EXPECT_EQ(shim::counts().graphs, warm);
  EXPECT_EQ(difference(), "");
}

TEST_F(CudaBackend, SleepsWhileItWaits) {
  play(0, 12);
  gpu->finish();
  gpu->run(frames[11]);
  EXPECT_EQ(difference(), "");
  gpu->run(frames[0]);
  gpu.reset();
  EXPECT_EQ(shim::counts().spins, 0);
}

TEST_F(CudaBackend, IsUnharmedByAHostThatSynchronizesTheDevice) {
  shim::settings().host_synchronizes = true;
  gpu->measure_stages(true);
  play(0, 4);
  preset.passes[0].set("blend", 0.9F);
  load();
  play(4, 8);
  EXPECT_EQ(difference(), "");
}

TEST_F(CudaBackend, UpdatesItsGraphsAfterAValueEdit) {
  play(0, 4);
  const shim::Counts before = shim::counts();
  preset.passes[0].set("blend", 0.9F);
  load();
  play(4, 8);
  EXPECT_EQ(shim::counts().instantiations, before.instantiations);
  EXPECT_EQ(shim::counts().allocations, before.allocations);
  EXPECT_EQ(difference(), "");
}

TEST_F(CudaBackend, RunsAFrameAgainFromTheSameHistory) {
  play(0, 3);
  gpu->run(frames[2]);
  EXPECT_EQ(difference(), "");
  load(false);
  gpu->run(frames[2]);
  cpu->run(frames[2]);
  EXPECT_EQ(difference(), "");
}

TEST_F(CudaBackend, TradesHistoryWithTheCpu) {
  play(0, 4);
  const std::vector<StepHistory> of_gpu = gpu->save_history(), of_cpu = cpu->save_history();
  EXPECT_TRUE(of_gpu.at(0).planes == of_cpu.at(0).planes);
  gpu->run(frames[9]);
  gpu->advance();
  gpu->restore_history(of_cpu);
  gpu->run(frames[3]);
  EXPECT_EQ(difference(), "");
}

TEST_F(CudaBackend, TimesStagesWithoutWaiting) {
  load(false);
  gpu->measure_stages(true);
  gpu->run(frames[0]);
  EXPECT_TRUE(gpu->stage_times().empty());
  gpu->finish();
  const std::span<const StageTime> times = gpu->stage_times();
  ASSERT_EQ(times.size(), 2U);
  EXPECT_EQ(times[1].first_step, 1);
  EXPECT_GT(times[1].ms, 0);
}

TEST_F(CudaBackend, MovesBetweenThreads) {
  std::thread([this] { play(0, 3); }).join();
  std::thread([this] { EXPECT_EQ(difference(), ""); }).join();
  std::thread([this] { gpu.reset(); }).join();
}

TEST_F(CudaBackend, SaysThatAFaultNeedsARestart) {
  play(0, 3);
  shim::inject_fault();
  EXPECT_EQ(error_text([&] { gpu->finish(); }),
            "CUDA could not run the passes: an injected fault (error 700); restart depthscope to "
            "use the GPU again, or use --backend cpu");
  EXPECT_THROW(gpu->run(frames[3]), Error);
}

using DeviceSurvey = shim::StandInTest;

TEST_F(DeviceSurvey, SaysWhyThereIsNoGpu) {
  const auto problem = [](const shim::Settings& settings) {
    shim::settings() = settings;
    return survey_devices().problem;
  };
  EXPECT_EQ(problem({}), "");
  EXPECT_EQ(problem({.driver_version = 0, .probe_status = 35}), "no NVIDIA driver is installed");
  EXPECT_TRUE(problem({.driver_version = 11080, .probe_status = 35})
                  .starts_with("the NVIDIA driver supports CUDA 11.8, and this build needs"));
  EXPECT_EQ(problem({.probe_status = 100}), "no NVIDIA GPU was found");
  EXPECT_TRUE(problem({.probe_status = 803}).ends_with("(error 803)"));
  EXPECT_TRUE(problem({.is_prohibited = true}).ends_with("nvidia-smi --compute-mode"));
}

}  // namespace
}  // namespace depthscope::cuda
