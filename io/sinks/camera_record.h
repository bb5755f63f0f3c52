#pragma once

#include "io/sinks/describe.h"
#include "io/sinks/output_files.h"

namespace depthscope {

// What one camera's folder says of that camera: its source.toml and, where they are needed, a pose
// file and a lens file for each frame. These are files of their own, written before the frame's
// planes, so that no kill and no split of the job can leave a frame with another's.
class CameraRecord {
 public:
  CameraRecord(Path folder, const SinkOptions& options, SourceInfo source, double depth_scale);

  // Adds the files that this frame needs.
  void add_to(OutputFiles::Records& records, const OutputFrame& frame);

 private:
  [[nodiscard]] bool has_another_lens(std::span<const PlaneFacts> planes) const;
  [[nodiscard]] std::string description() const;
  void add_notes(OutputFiles::Records& records, FrameNotes which, int64_t index,
                 std::span<const PlaneFacts> planes, const std::optional<Pose>& pose) const;

  Path folder_;
  const SinkOptions& options_;
  SourceInfo source_;
  double depth_scale_;
  FrameNotes notes_;
  std::vector<PlaneFacts> first_planes_;
  std::vector<int64_t> written_;
};

}  // namespace depthscope
