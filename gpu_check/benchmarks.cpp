#include <chrono>
#include <deque>
#include <map>

#include "checks/chain_cases.h"
#include "cuda/owned_surface.h"
#include "gpu_check/baseline.h"
#include "gpu_check/gpu_check.h"
#include "gpu_check/timing.h"
#include "gpu_check/workloads.h"

namespace depthscope::gpu_check {
namespace {

// A backend that plays a workload into surfaces.
class Player {
 public:
  Player(const cuda::Device& gpu, const Workload& work)
      : work_(work),
        backend_(cuda::make_backend(gpu)),
        surfaces_(cuda::make_surfaces(*backend_, *work.plan)) {
    backend_->load(work.plan);
  }

  void queue(int frame) {
    backend_->run_into(work_.frame(frame), surfaces_->targets());
    backend_->advance();
  }
  void finish() { backend_->finish(); }
  [[nodiscard]] OwnedPlane shown(const std::string& name) const {
    return surfaces_->read(work_.plan->find(name));
  }

  // By the events in the graph, so without the upload. Reports each stage when given a report.
  double median_ms(int timed_frames, Report* report = nullptr) {
    backend_->measure_stages(true);
    const int warm_up = warm_up_frames(timed_frames);
    std::vector<double> totals;
    std::map<std::pair<int, int>, std::vector<double>> stages;
    for (int frame = 0; frame < warm_up + timed_frames; ++frame) {
      queue(frame);
      finish();
      if (frame < warm_up) continue;
      double& total = totals.emplace_back();
      for (const StageTime& stage : backend_->stage_times()) {
        stages[{stage.first_step, stage.step_count}].push_back(stage.ms);
        total += stage.ms;
      }
    }
    for (const auto& [steps, times] : stages) {
      if (report == nullptr) break;
      report->measurement("  " + work_.stage_name(steps.first, steps.second),
                          ms_text(summarise(times).median_ms));
    }
    return summarise(totals).median_ms;
  }

 private:
  const Workload& work_;
  std::unique_ptr<cuda::Backend> backend_;
  std::unique_ptr<cuda::PlanSurfaces> surfaces_;
};

template <class T>
void copy_to_surface(View<T> plane, const cuda::OwnedSurface& surface, cudaStream_t stream) {
  cuda::check(cudaMemcpy2DToArrayAsync(surface.array(), 0, 0, plane.data, plane.stride * sizeof(T),
                                       plane.width * sizeof(T), plane.height,
                                       cudaMemcpyDeviceToDevice, stream),
              "copy to a surface");
}

struct BaselineResult {
  double ms;
  OwnedPlane depth, color;
};

BaselineResult time_baseline(const cuda::Device& gpu, const Workload& work, int timed_frames) {
  cuda::StreamContext context(gpu.ordinal);
  const Size size = work.plan->shape.depth().size;
  const cuda::OwnedSurface depth(Kind::depth, size), color(Kind::color, size);
  std::vector<std::pair<RawView, RawView>> raw;
  raw.reserve(work.frames.size());
  for (const Frame& frame : work.frames) {
    raw.emplace_back(to_device(context, frame.depth().pixels),
                     to_device(context, frame.find("color")->pixels));
  }
  Baseline baseline{.scale_offset = work.parameters<ScaleOffset>("scale_offset"),
                    .temporal = work.parameters<Temporal>("temporal"),
                    .color = context.scratch_plane<Rgba>(size)};
  for (View<float>* plane :
       {&baseline.metres, &baseline.scaled, &baseline.previous, &baseline.steady}) {
    context.clear(*plane = context.scratch_plane<float>(size));
  }
  const double ms = median_ms(context.stream(), timed_frames, [&](int frame) {
    std::tie(baseline.raw_depth, baseline.raw_color) = raw[frame % raw.size()];
    std::swap(baseline.previous, baseline.steady);
    launch_baseline(context, baseline);
    copy_to_surface(baseline.steady, depth, context.stream());
    copy_to_surface(baseline.color, color, context.stream());
  });
  return {ms, depth.read(context.stream()), color.read(context.stream())};
}

double time_copy(const cuda::Device& gpu, size_t bytes, cudaMemcpyKind direction,
                 int timed_frames) {
  cuda::StreamContext context(gpu.ordinal);
  const bool is_upload = direction == cudaMemcpyHostToDevice;
  const cuda::PinnedBytes pinned = is_upload ? cuda::allocate_pinned(bytes) : nullptr;
  const std::byte* from = is_upload ? pinned.get() : context.scratch<std::byte>(bytes);
  auto* to = context.scratch<std::byte>(bytes);
  return median_ms(context.stream(), timed_frames, [&](int /*frame*/) {
    cuda::check(cudaMemcpyAsync(to, from, bytes, direction, context.stream()), "copy");
  });
}

constexpr size_t raw_pixel_bytes = 2 + 3;

std::string time_front_end(const cuda::Device& gpu, const Scale& scale, Report& report) {
  const Workload work = front_end(scale.front_size);
  Player player(gpu, work);
  const double ms = player.median_ms(scale.timed_frames, &report);
  const BaselineResult baseline = time_baseline(gpu, work, scale.timed_frames);
  // The least that any code must move: the raw pixels, history in and out, and two surfaces. A
  // copy moves each of its bytes twice.
  const size_t least_bytes = scale.front_size.area() * (raw_pixel_bytes + 4 + 4 + 4 + 4);
  const double floor_ms =
      time_copy(gpu, least_bytes / 2, cudaMemcpyDeviceToDevice, scale.timed_frames);
  report.measurement("depthscope", ms_text(ms));
  report.measurement("plain kernels and a copy to the surfaces", ms_text(baseline.ms));
  report.measurement("device-to-device copy of the least bytes", ms_text(floor_ms));
  report.measurement("speed over the plain kernels", fmt::format("{:.2f}x", baseline.ms / ms));
  report.measurement("time over the copy",
                     against(fmt::format("{:.2f}x", ms / floor_ms), "1.5x", ms <= 1.5 * floor_ms));
  return first_difference(baseline.depth, player.shown("depth")) +
         first_difference(baseline.color, player.shown("color"));
}

std::string time_chain(const cuda::Device& gpu, const Scale& scale, Report& report) {
  const Workload work = reference_chain(scale.chain_size);
  const Workload unfused_work = reference_chain(scale.chain_size, {{"color", "depth"}, false});
  Player fused(gpu, work), unfused(gpu, unfused_work);
  const double ms = fused.median_ms(scale.timed_frames, &report);
  report.measurement("as planned, without the upload",
                     against(ms_text(ms), "0.25 ms on an H100", ms <= 0.25));
  report.measurement("unfused", ms_text(unfused.median_ms(scale.timed_frames, &report)));
  report.measurement("upload from pinned memory",
                     ms_text(time_copy(gpu, scale.chain_size.area() * raw_pixel_bytes,
                                       cudaMemcpyHostToDevice, scale.timed_frames)));
  return first_difference(unfused.shown("color"), fused.shown("color"));
}

// By the wall clock, from frames in ordinary memory, on one thread.
std::string time_cameras(const cuda::Device& gpu, const Scale& scale, Report& report) {
  const Workload work = reference_chain(scale.camera_size);
  std::deque<Player> cameras;
  while (cameras.size() < 8) cameras.emplace_back(gpu, work);
  const auto seconds_for = [&](int frames) {
    const auto start = std::chrono::steady_clock::now();
    for (int frame = 0; frame < frames; ++frame) {
      for (Player& camera : cameras) camera.queue(frame);
    }
    for (Player& camera : cameras) camera.finish();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  seconds_for(warm_up_frames(scale.timed_frames));
  const double rate = scale.timed_frames / seconds_for(scale.timed_frames);
  report.measurement("frames a second each, with the upload",
                     against(fmt::format("{:.0f}", rate), "90", rate >= 90));
  std::string found;
  for (const Player& camera : cameras) {
    found += first_difference(camera.shown("color"), cameras.front().shown("color"));
  }
  return found;
}

}  // namespace

void run_benchmarks(const cuda::Device& gpu, const Scale& scale, Report& report) {
  report.heading("Ingest, scale and offset, temporal and surface writes at " +
                 size_text(scale.front_size));
  report.check("the plain kernels give the same bytes",
               [&] { return time_front_end(gpu, scale, report); });
  report.heading("Reference chain at " + size_text(scale.chain_size));
  report.check("fused and unfused give the same bytes",
               [&] { return time_chain(gpu, scale, report); });
  report.heading("Reference chain on eight cameras of " + size_text(scale.camera_size));
  report.check("all give the same bytes", [&] { return time_cameras(gpu, scale, report); });
}

}  // namespace depthscope::gpu_check
