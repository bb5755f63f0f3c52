#include "engine/export.h"

#include <algorithm>
#include <deque>

#include "core/error.h"
#include "core/parallel.h"
#include "engine/output_planes.h"
#include "engine/run_range.h"

namespace depthscope {
namespace {

// The cameras share the threads and the memory that one would have.
FrameCache::Options cache_options(const Rig& rig, size_t camera, int64_t end) {
  const size_t cameras = rig.cameras().size();
  const int threads = divide_up(thread_count(), static_cast<int>(cameras));
  const int frames_ahead = std::max(4, 2 * threads);
  // No frame is asked for twice, so none is kept once it has passed.
  const size_t frame_bytes = rig.cameras()[camera].source->info().shape.bytes();
  return {.budget_bytes = std::min(frame_bytes * (frames_ahead + 1), (size_t{256} << 20) / cameras),
          .frames_ahead = frames_ahead,
          .threads = threads,
          .end = camera == 0 ? end : -1};
}

struct CameraRun {
  CameraRun(const Rig& rig, size_t camera, const ExportJob& job, std::shared_ptr<Backend> backend)
      : engine(std::move(backend)),
        planes(engine, job, rig.cameras()[camera].source->info().shape),
        run(engine, rig.cameras()[camera].source, cache_options(rig, camera, job.end), job.warmup) {
  }

  Engine engine;
  OutputPlanes planes;
  ExactRun run;
  bool has_run = false;
};

class Export {
 public:
  Export(const Rig& rig, const ExportJob& job, const ExportControl& control)
      : rig_(rig), job_(job), control_(control) {
    for (size_t camera = 0; camera < rig.cameras().size(); ++camera) {
      const CameraRun& added = cameras_.emplace_back(rig, camera, job, control.make_backend());
      if (added.planes.warning()) warn(*added.planes.warning());
    }
    sink_ = open_sink(sink_options_of(job), rig);
  }

  ExportResult run(int64_t first, int64_t count) {
    ExportResult result;
    for (int64_t i = 0; i < count && !result.was_stopped; ++i) {
      const int64_t index = first + i * job_.every;
      const bool was_there = job_.sink.resume && is_there(index);
      if (was_there && can_pass_over(index)) continue;
      result.was_stopped = !write(index);
      if (!was_there && !result.was_stopped) ++result.written;
    }
    if (result.was_stopped) return result;  // not closed, since that would mark it complete
    for (const std::string& warning : sink_->close()) warn(warning);
    return result;
  }

  void warn(const std::string& warning) {
    if (std::ranges::find(warned_, warning) != warned_.end()) return;
    warned_.push_back(warning);
    if (control_.on_warning) control_.on_warning(warning);
  }

 private:
  [[nodiscard]] bool is_there(int64_t index) const {
    for (size_t camera = 0; camera < cameras_.size(); ++camera)
      if (rig_.frame_of(camera, index) &&
          !sink_->has(index, camera, cameras_[camera].planes.names()))
        return false;
    return true;
  }

  // Each camera's first frame is made again: the sink compares it with what is there, which shows
  // that this is the same job, and it is where a warm-up is counted from.
  [[nodiscard]] bool can_pass_over(int64_t index) const {
    for (size_t camera = 0; camera < cameras_.size(); ++camera)
      if (rig_.frame_of(camera, index) && !cameras_[camera].has_run) return false;
    return true;
  }

  // False when it was stopped first.
  bool write(int64_t index) {
    frames_.clear();
    for (size_t camera = 0; camera < cameras_.size(); ++camera) {
      const std::optional<int64_t> own = rig_.frame_of(camera, index);
      if (!own) continue;
      const Frame* frame = nullptr;
      do {
        if (control_.stop.stop_requested()) return false;
        frame = &cameras_[camera].run.step_towards(*own, [&](const Frame& reached) {
          frames_.push_back(cameras_[camera].planes.read(reached));
        });
        if (control_.on_progress) control_.on_progress(camera == 0 ? frame->index : index);
      } while (frame->index != *own);
      cameras_[camera].has_run = true;
      frames_.back().index = index;
      frames_.back().camera = camera;
    }
    sink_->write_together(frames_);
    return true;
  }

  const Rig& rig_;
  const ExportJob& job_;
  const ExportControl& control_;
  std::deque<CameraRun> cameras_;
  std::unique_ptr<Sink> sink_;
  std::vector<OutputFrame> frames_;
  std::vector<std::string> warned_;
};

}  // namespace

ExportResult export_frames(const Rig& rig, const ExportJob& job, const ExportControl& control) {
  const int64_t end = std::min(job.end, rig.frames());
  if (job.first < 0 || job.first >= end || job.every < 1)
    fail("{}: there is no frame {} to export; its frames are 0 to {}", rig.first().info().address,
         job.first, rig.frames() - 1);
  const int64_t skipped = (job.every - job.first % job.every) % job.every;
  const int64_t count =
      skipped < end - job.first ? (end - job.first - skipped - 1) / job.every + 1 : 0;
  if (count > 1 && holds_one_frame(job.sink))
    fail("{}: holds one frame, not {}; choose it with --frames, or give a folder and --format ply",
         job.sink.path.string(), count);
  Export running(rig, job, control);
  if (count > 0) return running.run(job.first + skipped, count);
  running.warn(fmt::format("no frame from {} to {} is a multiple of {}, so none is written",
                           job.first, end - 1, job.every));
  return {};
}

}  // namespace depthscope
