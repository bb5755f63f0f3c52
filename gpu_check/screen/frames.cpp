#include <future>
#include <thread>

#include "checks/chain_cases.h"
#include "cpu/backend.h"
#include "gpu_check/screen/screen.h"
#include "gpu_check/workloads.h"
#include "interop/read_back.h"

namespace depthscope::gpu_check {
namespace {

using Planes = std::vector<OwnedPlane>;

// Vulkan reads each frame back while another thread has CUDA write the next.
std::string play(const interop::ScreenPath& path, const Workload& work, int count) {
  const std::vector<std::string>& names = work.plan->request.wanted;
  const auto reference = cpu::make_backend();
  for (Backend* backend : {reference.get(), path.backend.get()}) {
    backend->load(work.plan);
    backend->restore_history({});
  }
  const auto run_on_cpu = [&](int index) {
    reference->run(work.frame(index));
    Planes planes;
    for (const std::string& name : names)
      planes.emplace_back(reference->read(work.plan->find(name)));
    reference->advance();
    return planes;
  };
  const auto run_on_gpu = [&](int index) {
    path.handoff->run(*path.backend, work.plan, work.frame(index));
    path.backend->advance();
  };

  run_on_gpu(0);
  for (int index = 0; index < count; ++index) {
    const Planes expected = run_on_cpu(index);
    std::packaged_task<void(const std::stop_token&)> next([&](const std::stop_token& stop) {
      while (path.handoff->has_news() && !stop.stop_requested()) std::this_thread::yield();
      if (index + 1 < count) run_on_gpu(index + 1);
    });
    std::future<void> is_made = next.get_future();
    const std::jthread producer(std::move(next));
    const Planes shown = interop::read_back(*path.device, *path.queue, *path.handoff).planes;
    is_made.get();
    for (size_t plane = 0; plane < names.size(); ++plane) {
      const std::string where = first_difference(shown.at(plane), expected[plane]);
      if (!where.empty()) return fmt::format("'{}' of frame {}: {}", names[plane], index, where);
    }
  }
  return unless_on_gpu(*path.backend);
}

}  // namespace

void check_frames(const interop::ScreenPath& path, const Scale& scale, Report& report) {
  const int count = scale.screen_frames / static_cast<int>(scale.screen_sizes.size());
  for (const Size size : scale.screen_sizes) {
    report.check(fmt::format("{} frames of {}", count, size_text(size)), [&] {
      return play(path, reference_chain(size, {{"color", "depth", "matte", "field"}}), count);
    });
  }
}

}  // namespace depthscope::gpu_check
