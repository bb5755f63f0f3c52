#include "engine/fallback_backend.h"

#include "core/warning.h"
#include "cpu/backend.h"

namespace depthscope {
namespace {

std::string news_of(const cuda::Failure& failure) {
  return fmt::format("the passes have moved to the CPU, because {}", failure.what());
}

void warn_of(const cuda::Failure& failure) { warn(news_of(failure)); }

}  // namespace

FallbackBackend::FallbackBackend(const cuda::Device& device, Tell tell, Outlet outlet)
    : tell_(std::move(tell)), trust_(device, outlet), gpu_(cuda::make_backend(device)) {}

void FallbackBackend::load(std::shared_ptr<const Plan> plan) {
  const bool is_first = std::exchange(plan_, std::move(plan)) == nullptr;
  try {
    guarded([&] {
      if (gpu_) trust_.require(*plan_);
      active().load(plan_);
    });
  } catch (const MovedToCpu&) {
    if (!is_first) throw;  // before the first plan there is no history to lose
  }
}

void FallbackBackend::run(const Frame& frame) {
  guarded([&] { active().run(frame); });
}

void FallbackBackend::finish() {
  guarded([&] { active().finish(); });
}

PlaneView FallbackBackend::read(PlaneId plane) {
  return guarded([&] { return active().read(plane); });
}

std::vector<StepHistory> FallbackBackend::save_history() {
  return guarded([&] { return active().save_history(); });
}

void FallbackBackend::restore_history(const std::vector<StepHistory>& history) {
  guarded([&] { active().restore_history(history); });
}

std::span<const StageTime> FallbackBackend::stage_times() {
  return guarded([&] { return active().stage_times(); });
}

void FallbackBackend::move_to_cpu(const cuda::Failure& failure) {
  cpu_ = cpu::make_backend();
  gpu_.reset();
  fault_ = news_of(failure);
  if (plan_) cpu_->load(plan_);
  if (tell_) tell_(failure);
  throw MovedToCpu(fault_);
}

std::shared_ptr<Backend> make_gpu_backend(const cuda::Device& device, Outlet outlet) {
  try {
    return std::make_shared<FallbackBackend>(device, warn_of, outlet);
  } catch (const cuda::Failure& failure) {
    warn_of(failure);
    return cpu::make_backend();
  }
}

}  // namespace depthscope
