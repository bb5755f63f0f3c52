// Eight cameras as the window plays them: one thread runs each in turn through its handoff, while
// another draws the newest frames as one cloud.

#include <chrono>
#include <future>

#include "checks/chain_cases.h"
#include "gpu_check/screen/screen.h"
#include "gpu_check/timing.h"
#include "gpu_check/workloads.h"
#include "interop/read_back.h"
#include "render/studio.h"

namespace depthscope::gpu_check {
namespace {

class EightCameras {
 public:
  EightCameras(const interop::ScreenPath& path, Size size)
      : path_(path), work_(reference_chain(size)), studio_(*path.device, *path.queue, size) {
    for (Lane& lane : lanes_) {
      lane.backend = path.make_backend();
      lane.handoff = path.make_handoff(lane.backend);
      lane.backend->measure_stages(true);
      lane.backend->load(work_.plan);
    }
  }

  struct Rates {
    double run, drawn;  // in each second
  };
  Rates play(int frames) {
    std::future<double> seconds = std::async(std::launch::async, [&] { return produce(frames); });
    int pictures = 0;
    while (seconds.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready) {
      if (!lanes_.back().handoff->has_news()) continue;
      draw();
      ++pictures;
    }
    const double took = seconds.get();
    return {frames / took, pictures / took};
  }

  std::string disagreement() {
    const auto color_of = [&](const Lane& lane) {
      return interop::read_back(*path_.device, *path_.queue, *lane.handoff).planes.at(0);
    };
    const OwnedPlane first = color_of(lanes_.front());
    for (const Lane& lane : lanes_) {
      std::string found = unless_on_gpu(*lane.backend) + first_difference(color_of(lane), first);
      if (!found.empty()) return found;
    }
    return {};
  }

 private:
  struct Lane {
    std::shared_ptr<Backend> backend;
    std::unique_ptr<interop::Handoff> handoff;
  };

  double produce(int frames) {
    const auto start = std::chrono::steady_clock::now();
    for (int frame = 0; frame < frames; ++frame) {
      for (const Lane& lane : lanes_) {
        lane.handoff->run(*lane.backend, work_.plan, work_.frame(frame));
        lane.backend->advance();
      }
    }
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }

  void draw() {
    const Plan& plan = *work_.plan;
    const Camera& camera = plan.shape.depth();
    render::CloudDrawing cloud{.area = {0, 0, camera.size}, .eye = camera, .range = {0.5F, 3}};
    render::Submission& submission = path_.queue->begin();
    for (const Lane& lane : lanes_) {
      const interop::Delivery* delivery = lane.handoff->acquire(submission);
      cloud.layers.push_back({{delivery->image(plan.find("depth")), Kind::depth, camera},
                              {delivery->image(plan.find("color")), Kind::color, camera}});
    }
    studio_.paint(submission, {.clouds = {cloud}}, [&] {
      for (const Lane& lane : lanes_) lane.handoff->release(submission);
    });
  }

  const interop::ScreenPath& path_;
  Workload work_;
  std::array<Lane, 8> lanes_;
  render::Studio studio_;
};

}  // namespace

void time_rig(const interop::ScreenPath& path, const Scale& scale, Report& report) {
  report.heading(fmt::format("Eight cameras of {} through the window's handoff",
                             size_text(scale.camera_size)));
  report.check("all show the same bytes", [&] {
    EightCameras rig(path, scale.camera_size);
    rig.play(warm_up_frames(scale.timed_frames));
    const auto [run, drawn] = rig.play(scale.timed_frames);
    report.measurement("frames a second each, while drawn",
                       against(fmt::format("{:.0f}", run), "90", run >= 90));
    report.measurement("pictures a second, each read back", fmt::format("{:.0f}", drawn));
    return rig.disagreement();
  });
}

}  // namespace depthscope::gpu_check
