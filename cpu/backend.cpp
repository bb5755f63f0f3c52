#include "cpu/backend.h"

#include <hwy/targets.h>

#include <chrono>
#include <cstring>
#include <fstream>

#include "core/binding.h"
#include "core/error.h"
#include "cpu/host_memory.h"
#include "cpu/kernel.h"

namespace depthscope::cpu {

#define DS_LISTED(name) void dispatch_##name(Kernels&);
#include "kernel_list.inc"
#undef DS_LISTED

namespace {

Kernels all_kernels() {
  Kernels kernels;
#define DS_LISTED(name) dispatch_##name(kernels);
#include "kernel_list.inc"  // NOLINT(readability-duplicate-include)
#undef DS_LISTED
  return kernels;
}

std::string processor_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);)
    if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
  return "CPU";
}

const char* instruction_set() {
  const std::vector<int64_t> usable = hwy::SupportedAndGeneratedTargets();
  return hwy::TargetName(usable.empty() ? HWY_STATIC_TARGET : usable.front());
}

class CpuBackend final : public Backend {
 public:
  [[nodiscard]] std::string name() const override { return "cpu"; }
  [[nodiscard]] std::string device() const override {
    return fmt::format("{} ({})", processor_name(), instruction_set_);
  }

  void load(std::shared_ptr<const Plan> plan) override {
    binding_.load(std::move(plan), kernels_.types);
    times_.clear();
  }

  void run(const Frame& frame) override {
    using Clock = std::chrono::steady_clock;
    const std::vector<Step>& steps = binding_.plan().steps;
    binding_.replace_lent_buffers();
    for (size_t i = 0; i < steps.size(); ++i) {
      Call& call = binding_.calls()[i];
      if (const RawView* image = ingested_image(steps[i], frame)) call.raw = *image;
      if (steps[i].reads_motion || steps[i].object) call.motion = &motion();
    }
    times_.clear();
    for (const Stage& stage : binding_.stages()) {
      const Clock::time_point start = Clock::now();
      if (Call& first = binding_.calls()[stage.first_step]; steps[stage.first_step].object)
        first.raw = binding_.run_object(stage.first_step, first, pace());
      workspace_.release_all();
      kernels_.kernels[stage.kernel](binding_.calls(stage), workspace_);
      const std::chrono::duration<float, std::milli> took = Clock::now() - start;
      times_.push_back({stage.first_step, stage.step_count, took.count()});
    }
  }

  [[nodiscard]] Lag lag() const override { return binding_.lag(); }
  void finish() override {}
  Result take(PlaneId plane, Place place) override {
    if (place == Place::device)
      fail("the passes run on the CPU, so no result is in device memory; read it on the host");
    return binding_.wanted_plane(plane);
  }
  void advance() override { binding_.advance(); }
  std::vector<StepHistory> save_history() override { return binding_.save_history(); }
  void restore_history(const std::vector<StepHistory>& history) override {
    binding_.restore_history(history);
  }
  // Reading the clock costs too little to be worth switching off.
  void measure_stages(bool /*enabled*/) override {}
  std::span<const StageTime> stage_times() override { return times_; }

 private:
  Kernels kernels_ = all_kernels();
  std::string instruction_set_ = instruction_set();
  HostMemory memory_;
  Binding binding_{memory_};
  Workspace workspace_;
  std::vector<StageTime> times_;
};

}  // namespace

std::unique_ptr<Backend> make_backend() { return std::make_unique<CpuBackend>(); }

}  // namespace depthscope::cpu
