// Eight cameras as the window plays them: one thread runs their moments, while another draws the
// newest as one cloud. Then how fast their blend is drawn.

#include <chrono>
#include <future>

#include "checks/chain_cases.h"
#include "gpu_check/screen/screen.h"
#include "gpu_check/screen/showing.h"
#include "gpu_check/timing.h"
#include "interop/read_back.h"
#include "render/studio.h"

namespace depthscope::gpu_check {
namespace {

class EightCameras {
 public:
  EightCameras(const interop::ScreenPath& path, Size size)
      : path_(path), work_(reference_chain(size)), studio_(*path.device, *path.queue, size) {}

  struct Rates {
    double run, drawn;  // in each second
  };
  Rates play(int frames) {
    std::future<double> seconds = std::async(std::launch::async, [&] { return produce(frames); });
    int pictures = 0;
    while (seconds.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready) {
      if (!showing_.handoff().has_news()) continue;
      const Camera& camera = work_.plan->shape.depth();
      draw(studio_, {.area = {0, 0, camera.size}, .eye = camera, .range = {0.5F, 3}}, 0);
      ++pictures;
    }
    const double took = seconds.get();
    return {frames / took, pictures / took};
  }

  // In each second, of the newest moment. The cameras stand in a row, with the eye in its middle.
  double blend(Size size, int pictures) {
    const Camera& camera = work_.plan->shape.depth();
    const render::CloudDrawing cloud{
        .area = {0, 0, size}, .eye = camera.resized(size), .surface = render::Surface::blend};
    render::Studio studio(*path_.device, *path_.queue, size);
    for (int i = 0; i < warm_up_frames(pictures); ++i) draw(studio, cloud, 0.05F);
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < pictures; ++i) draw(studio, cloud, 0.05F);
    return pictures /
           std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }

  std::string disagreement() {
    const auto color_of = [&](size_t camera) {
      return interop::read_back(*path_.device, *path_.queue, showing_.handoff(), camera)
          .planes.at(0);
    };
    const OwnedPlane first = color_of(0);
    for (size_t camera = 1; camera < cameras; ++camera) {
      std::string found = first_difference(color_of(camera), first);
      if (!found.empty()) return found;
    }
    return showing_.unless_on_gpu();
  }

 private:
  static constexpr size_t cameras = 8;

  double produce(int frames) {
    const auto start = std::chrono::steady_clock::now();
    for (int frame = 0; frame < frames; ++frame) showing_.show(frames_shown_++);
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }

  void draw(render::Studio& studio, render::CloudDrawing cloud, float spacing_m) {
    const Plan& plan = *work_.plan;
    Camera camera = plan.shape.depth();
    camera.to_rig.translation.x -= spacing_m * (cameras - 1) / 2;
    render::Submission& submission = path_.queue->begin();
    for (const interop::Delivery* delivery : showing_.handoff().acquire(submission)) {
      cloud.layers.push_back({{delivery->image(plan.find("depth")), Kind::depth, camera},
                              {delivery->image(plan.find("color")), Kind::color, camera}});
      camera.to_rig.translation.x += spacing_m;
    }
    studio.paint(submission, {.clouds = {cloud}}, [&] { showing_.handoff().release(submission); });
  }

  const interop::ScreenPath& path_;
  Workload work_;
  Showing showing_{path_, work_, cameras};
  int frames_shown_ = 0;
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
    const double blended = rig.blend(scale.blend_size, scale.timed_frames);
    report.measurement(fmt::format("blends a second into {}", size_text(scale.blend_size)),
                       against(fmt::format("{:.0f}", blended), "90", blended >= 90));
    return rig.disagreement();
  });
}

}  // namespace depthscope::gpu_check
