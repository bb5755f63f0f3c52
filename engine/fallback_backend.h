#pragma once

#include "engine/kernel_trust.h"

namespace depthscope {

// The CUDA backend until CUDA fails or a plan needs a kernel that is not to be trusted, and the
// CPU's from then on. The call that meets the failure throws MovedToCpu.
class FallbackBackend final : public Backend {
 public:
  using Tell = std::function<void(const cuda::Failure& cause)>;

  // `tell`, if given, hears of the move. Throws Error when the device cannot be opened.
  explicit FallbackBackend(const cuda::Device& device, Tell tell = {},
                           Outlet outlet = Outlet::planes);

  // Null after the move.
  [[nodiscard]] cuda::Backend* gpu() const { return gpu_.get(); }
  // For CUDA work that does not go through the calls below.
  template <class Work>
  auto guarded(const Work& work) {
    try {
      return work();
    } catch (const cuda::Failure& failure) {
      move_to_cpu(failure);
    }
  }

  [[nodiscard]] std::string name() const override { return active().name(); }
  [[nodiscard]] std::string device() const override { return active().device(); }
  [[nodiscard]] std::string_view gpu_fault() const override { return fault_; }
  void load(std::shared_ptr<const Plan> plan) override;
  void run(const Frame& frame) override;
  void finish() override;
  PlaneView read(PlaneId plane) override;
  void advance() override { active().advance(); }
  std::vector<StepHistory> save_history() override;
  void restore_history(const std::vector<StepHistory>& history) override;
  void measure_stages(bool enabled) override { active().measure_stages(enabled); }
  std::span<const StageTime> stage_times() override;

 private:
  [[nodiscard]] Backend& active() const { return gpu_ ? *gpu_ : *cpu_; }
  [[noreturn]] void move_to_cpu(const cuda::Failure& failure);

  Tell tell_;
  KernelTrust trust_;
  std::string fault_;
  std::unique_ptr<cuda::Backend> gpu_;
  std::unique_ptr<Backend> cpu_;
  std::shared_ptr<const Plan> plan_;
};

// Does `work`, and does it again whenever the GPU fails under it.
template <class Work>
void despite_gpu_failure(const Work& work) {
  for (;;) {
    try {
      return work();
    } catch (const MovedToCpu&) {
      continue;  // the backend has told the user
    }
  }
}

// A FallbackBackend that warns on standard error, or the CPU's if the device has failed already.
std::shared_ptr<Backend> make_gpu_backend(const cuda::Device& device,
                                          Outlet outlet = Outlet::planes);

}  // namespace depthscope
