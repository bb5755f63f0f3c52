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
        playhead_(rig, {job.end, job.warmup, control.on_progress, control.stop,
                        on_damage(job.skips_damaged)}) {
    for (const std::string& warning : planes_.warnings()) warn(warning);
    sink_ = open_sink(planes_.sink_options(), rig);
  }

  ExportResult run(int64_t first, int64_t count) {
    const Doubts doubts = sink_->doubts();
    // Where nothing else tells whose frames those are, the one before is made again and compared.
    const int64_t before = first - job_.every;
    const bool looks_back = job_.sink.resume && doubts.is_job_unknown && !job_.warmup &&
                            before >= 0 && is_there(before);
    ExportResult result;
    bool has_frame = false;
    for (int64_t i = looks_back ? -1 : 0; i < count; ++i) {
      const int64_t index = first + i * job_.every;
      const bool was_there = job_.sink.resume && is_there(index);
      if (was_there && !doubts.are_inputs_newer && can_pass_over(index)) continue;
      engine_.push(playhead_.at(index));
      const Delivery& delivery = engine_.deliver();
      result.was_stopped = playhead_.was_stopped();
      if (result.was_stopped) return result;  // not closed, since that would mark it complete
      const std::span<const OutputFrame> frames = planes_.read(delivery, index);
      if (frames.empty()) continue;
      sink_->write_together(frames);
      has_frame = true;
      if (!was_there) ++result.written;
    }
    if (!has_frame) playhead_.fail_for_damage();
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
