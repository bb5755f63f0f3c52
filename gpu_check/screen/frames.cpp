#include <future>
#include <thread>

#include "checks/chain_cases.h"
#include "gpu_check/screen/screen.h"
#include "gpu_check/screen/showing.h"
#include "interop/read_back.h"

namespace depthscope::gpu_check {
namespace {

using Planes = std::vector<OwnedPlane>;

// Vulkan reads each frame back while another thread has CUDA write the next.
std::string play(const interop::ScreenPath& path, const Workload& work, int count) {
  const std::vector<std::string>& names = work.plan->request.wanted;
  Showing showing(path, work);
  Engine reference = showing.on_cpu();

  showing.show(0);
  for (int index = 0; index < count; ++index) {
    reference.push(showing.frame(index));
    std::packaged_task<void(const std::stop_token&)> next([&](const std::stop_token& stop) {
      while (showing.handoff().has_news() && !stop.stop_requested()) std::this_thread::yield();
      if (index + 1 < count) showing.show(index + 1);
    });
    std::future<void> is_made = next.get_future();
    const std::jthread producer(std::move(next));
    const Planes shown = interop::read_back(*path.device, *path.queue, showing.handoff()).planes;
    is_made.get();
    for (size_t plane = 0; plane < names.size(); ++plane) {
      const std::string where =
          first_difference(shown.at(plane), OwnedPlane(reference.read(names[plane])));
      if (!where.empty()) return fmt::format("'{}' of frame {}: {}", names[plane], index, where);
    }
  }
  return showing.unless_on_gpu();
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
