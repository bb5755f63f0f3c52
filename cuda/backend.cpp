#include "cuda/backend.h"

#include "cuda/device_memory.h"
#include "cuda/graph_cache.h"
#include "cuda/kernel_list.h"
#include "cuda/stage_clock.h"

namespace depthscope::cuda {
namespace {

class GraphBackend final : public Backend {
 public:
  explicit GraphBackend(Device device) : device_(std::move(device)) {}
  ~GraphBackend() override { GraphBackend::forget_surfaces(); }

  [[nodiscard]] std::string name() const override { return "cuda"; }
  [[nodiscard]] std::string device() const override { return device_.name; }
  [[nodiscard]] cudaStream_t stream() const override { return stream_.get(); }

  void load(std::shared_ptr<const Plan> plan) override {
    finish();
    graphs_.start_plan();
    clock_.reset();
    readback_.expire();
    binding_.load(std::move(plan), kernel_table().types);
  }

  void run(const Frame& frame) override { run_into(frame, {}); }

  void run_into(const Frame& frame, std::span<const SurfaceTarget> surfaces) override {
    use_device(device_.ordinal);
    readback_.expire();
    if (binding_.stages().empty()) return;
    aim_at(surfaces);
    clock_.collect(uploader_, binding_.stages());
    const int slot = uploader_.send(frame, binding_);
    graphs_.launch(
        binding_, is_measuring_ ? clock_.start(slot, binding_.stages()) : std::span<const Event>());
    uploader_.release(slot);
  }

  void forget_surfaces() override {
    static_cast<void>(cudaSetDevice(device_.ordinal));
    drain(stream(), idle_);
    graphs_.clear();
  }

  void finish() override {
    use_device(device_.ordinal);
    synchronize(stream(), idle_);
  }

  PlaneView read(PlaneId plane) override {
    use_device(device_.ordinal);
    return readback_.read(plane, binding_.wanted_plane(plane));
  }

  void advance() override { binding_.advance(); }

  std::vector<StepHistory> save_history() override {
    use_device(device_.ordinal);
    return binding_.save_history();
  }

  void restore_history(const std::vector<StepHistory>& history) override {
    use_device(device_.ordinal);
    binding_.restore_history(history);
  }

  void measure_stages(bool enabled) override { is_measuring_ = enabled; }

  std::span<const StageTime> stage_times() override {
    use_device(device_.ordinal);
    clock_.collect(uploader_, binding_.stages());
    return clock_.times();
  }

 private:
  void aim_at(std::span<const SurfaceTarget> surfaces) {
    const std::vector<Step>& steps = binding_.plan().steps;
    for (size_t step = 0; step < steps.size(); ++step) {
      uint64_t& surface = binding_.calls()[step].surface;
      surface = 0;
      for (const SurfaceTarget& target : surfaces) {
        if (target.plane == steps[step].output) surface = target.surface;
      }
    }
  }

  Device device_;
  Stream stream_ = make_stream();
  Event idle_ = make_event();
  DeviceMemory memory_{stream_.get()};
  Binding binding_{memory_};
  Readback readback_{memory_};
  Uploader uploader_{stream_.get()};
  StageClock clock_;
  GraphCache graphs_{stream_.get()};
  bool is_measuring_ = false;
};

}  // namespace

std::unique_ptr<Backend> make_backend(const Device& device) {
  use_device(device.ordinal);
  return std::make_unique<GraphBackend>(device);
}

std::span<const StepTypes> kernel_types() { return kernel_table().types; }

void download(const RawView& image, std::byte* host) {
  const auto stream = static_cast<cudaStream_t>(image.stream);
  check(cudaMemcpy2DAsync(host, image.row_bytes(), image.data, image.pitch, image.row_bytes(),
                          image.size.height, cudaMemcpyDeviceToHost, stream),
        "download a frame");
  synchronize(stream);
}

}  // namespace depthscope::cuda
