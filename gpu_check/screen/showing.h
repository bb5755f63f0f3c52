#pragma once

#include <algorithm>

#include "cpu/backend.h"
#include "engine/engine.h"
#include "gpu_check/workloads.h"
#include "interop/screen_path.h"

namespace depthscope::gpu_check {

// A workload as the window plays it, with the same frames for every camera.
class Showing {
 public:
  Showing(const interop::ScreenPath& path, const Workload& work, size_t cameras = 1)
      : work_(work), handoff_(path.make_handoff(cameras)), engine_(path.make_backend, cameras) {
    engine_.configure(work.preset, work.plan->request);
    engine_.measure_stages(true);
    moment_.frames.resize(cameras);
  }

  void show(int index) {
    std::ranges::fill(moment_.frames, frame(index));
    engine_.push(moment_, handoff_.get());
    engine_.finish();
  }
  // Going round again must not restart history.
  [[nodiscard]] Frame frame(int index) const {
    Frame stamped = work_.frame(index);
    stamped.depth().stamp_ns = index;
    return stamped;
  }
  [[nodiscard]] Engine on_cpu() const {
    Engine reference(cpu::make_backend);
    reference.configure(work_.preset, work_.plan->request);
    return reference;
  }
  [[nodiscard]] interop::Handoff& handoff() const { return *handoff_; }
  // A check that ran on the CPU has shown nothing.
  [[nodiscard]] std::string unless_on_gpu() const {
    return engine_.is_on_cpu() ? "it ran on the CPU: " + engine_.gpu_fault() : "";
  }

 private:
  const Workload& work_;
  std::unique_ptr<interop::Handoff> handoff_;
  Engine engine_;
  Moment moment_;
};

}  // namespace depthscope::gpu_check
