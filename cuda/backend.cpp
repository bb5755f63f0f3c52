#include "cuda/backend.h"

#include <utility>

#include "cuda/device_memory.h"
#include "cuda/graph_cache.h"
#include "cuda/kernel_list.h"
#include "cuda/result_copies.h"
#include "cuda/stage_clock.h"

namespace depthscope::cuda {
namespace {

class GraphBackend final : public Backend {
 public:
  GraphBackend(Device device, Vet vet) : device_(std::move(device)), vet_(std::move(vet)) {}
  ~GraphBackend() override { GraphBackend::forget_surfaces(); }

  [[nodiscard]] std::string name() const override { return "cuda"; }
  [[nodiscard]] std::string device() const override { return device_.name; }
  [[nodiscard]] const Device& gpu() const override { return device_; }
  [[nodiscard]] cudaStream_t stream() const override { return stream_.get(); }

  void load(std::shared_ptr<const Plan> plan) override {
    if (vet_) vet_(*plan);
    finish();
    graphs_.start_plan();
    clock_.reset();
    copies_.on_load();
    object_images_.resize(plan->steps.size());
    binding_.load(std::move(plan), kernel_table().types);
  }

  void run(const Frame& frame) override { run_into(frame, {}); }

  void run_into(const Frame& frame, std::span<const SurfaceTarget> surfaces) override {
    use_device(device_.ordinal);
    copies_.on_run();
    if (binding_.stages().empty()) return;
    aim_at(surfaces);
    clock_.collect(uploader_, binding_.stages());
    const int slot = uploader_.send(frame, motion(), binding_);
    const std::span<const Stage> stages = binding_.stages();
    const auto marks = is_measuring_ ? clock_.start(slot, stages) : std::span<const Event>();
    // An object runs on the host, so the graph is split before each.
    size_t first = 0;
    for (size_t stage = 0; stage < stages.size(); ++stage) {
      if (!binding_.plan().steps[stages[stage].first_step].object) continue;
      graphs_.launch(binding_, {std::exchange(first, stage), stage}, marks);
      run_object(stages[stage].first_step);
    }
    graphs_.launch(binding_, {first, stages.size()}, marks);
    uploader_.release(slot);
  }

  void forget_surfaces() override {
    static_cast<void>(cudaSetDevice(device_.ordinal));
    drain(stream(), idle_);
    graphs_.clear();
  }

  [[nodiscard]] Lag lag() const override { return binding_.lag(); }

  void finish() override {
    use_device(device_.ordinal);
    synchronize(stream(), idle_);
  }

  Result take(PlaneId plane, Place place) override {
    use_device(device_.ordinal);
    return copies_.take(plane, binding_.wanted_plane(plane), place);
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

  void run_object(int step) {
    Call& call = binding_.calls()[step];
    Call on_host{.out = call.out, .parameter_block = call.parameter_block, .motion = &motion()};
    const std::vector<PlaneId>& inputs = binding_.plan().steps[step].inputs;
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (inputs[i] != no_plane)
        on_host.in[i] = copies_.take(inputs[i], call.in[i], Place::host).view();
    }
    finish();
    const RawView image = binding_.run_object(step, on_host, pace());

    Allocation& buffer = object_images_[step];
    const size_t pitch = staged_pitch(image), bytes = pitch * image.size.height;
    if (buffer.bytes != bytes) buffer = {memory_.allocate(bytes), bytes};
    const Size in_bytes{static_cast<int>(image.row_bytes()), image.size.height};
    memory_.upload({Kind::mask, in_bytes, const_cast<std::byte*>(image.data), image.pitch},
                   {Kind::mask, in_bytes, buffer.memory.get(), pitch});
    call.raw = {buffer.memory.get(), image.size, pitch, image.format};
  }

  Device device_;
  Vet vet_;
  Stream stream_ = make_stream();
  Event idle_ = make_event();
  DeviceMemory memory_{stream_.get()};
  Binding binding_{memory_};
  ResultCopies copies_{stream_.get()};
  std::vector<Allocation> object_images_;  // for each step
  Uploader uploader_{stream_.get()};
  StageClock clock_;
  GraphCache graphs_{stream_.get()};
  bool is_measuring_ = false;
};

}  // namespace

std::unique_ptr<Backend> make_backend(const Device& device, const Vet& vet) {
  use_device(device.ordinal);
  return std::make_unique<GraphBackend>(device, vet);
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
