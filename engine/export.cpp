#include "engine/export.h"

#include <algorithm>

#include "core/error.h"
#include "engine/exact_playhead.h"
#include "engine/output_planes.h"

namespace depthscope {
namespace {

class Export {
 public:
  Export(const Rig& rig, const ExportJob& job, const ExportControl& control)
      : rig_(rig),
        job_(job),
        control_(control),
        engine_(control.make_backend, rig.cameras().size(),
                [this](const std::string& warning) { warn(warning); }),
        planes_(engine_, job, rig),
        playhead_(rig, {job.end, job.warmup, control.on_progress, control.stop}) {
    for (const std::string& warning : planes_.warnings()) warn(warning);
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
    for (size_t camera = 0; camera < rig_.cameras().size(); ++camera)
      if (rig_.frame_of(camera, index) && !sink_->has(index, camera, planes_.names(camera)))
        return false;
    return true;
  }

  // Each camera's first frame is made again: the sink compares it with what is there, which shows
  // that this is the same job, and it is where a warm-up is counted from.
  [[nodiscard]] bool can_pass_over(int64_t index) const {
    for (size_t camera = 0; camera < rig_.cameras().size(); ++camera)
      if (rig_.frame_of(camera, index) && !playhead_.has_staged(camera)) return false;
    return true;
  }

  // False when it was stopped first.
  bool write(int64_t index) {
    engine_.push(playhead_.at(index));
    const Delivery& delivery = engine_.deliver();
    if (playhead_.was_stopped()) return false;
    sink_->write_together(planes_.read(delivery, index));
    return true;
  }

  const Rig& rig_;
  const ExportJob& job_;
  const ExportControl& control_;
  std::vector<std::string> warned_;
  Engine engine_;
  OutputPlanes planes_;
  ExactPlayhead playhead_;
  std::unique_ptr<Sink> sink_;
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
