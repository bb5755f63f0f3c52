#include "io/sinks/camera_record.h"

#include <algorithm>

#include "io/description.h"
#include "io/poses/pose_text.h"

namespace depthscope {

CameraRecord::CameraRecord(Path folder, const SinkOptions& options, SourceInfo source,
                           double depth_scale)
    : folder_(std::move(folder)),
      options_(options),
      source_(std::move(source)),
      depth_scale_(depth_scale),
      notes_{!source_.poses.empty(), source_.lens_changes} {}

void CameraRecord::add_to(OutputFiles::Records& records, const OutputFrame& frame) {
  const std::vector<PlaneFacts> planes = facts_of(frame.planes);
  if (written_.empty()) first_planes_ = planes;
  // A live source cannot say beforehand that poses will come, or that its lens will change.
  const FrameNotes begun{!notes_.poses && frame.pose, !notes_.lenses && has_another_lens(planes)};
  notes_ = {notes_.poses || begun.poses, notes_.lenses || begun.lenses};
  add_notes(records, notes_, frame.index, planes, frame.pose);
  if (begun != FrameNotes{})
    for (const int64_t earlier : written_) add_notes(records, begun, earlier, first_planes_, {});
  if (written_.empty() || begun != FrameNotes{})
    records.push_back({.file = folder_ / folder_description_name,
                       .text = description(),
                       .replaces_its_own = !written_.empty()});
  written_.push_back(frame.index);
}

// An image of a new size needs no lens file, since opening scales the lens to it.
bool CameraRecord::has_another_lens(std::span<const PlaneFacts> planes) const {
  return std::ranges::any_of(planes, [&](const PlaneFacts& plane) {
    const auto first = std::ranges::find(first_planes_, plane.name, &PlaneFacts::name);
    return first != first_planes_.end() && first->camera.resized(plane.camera.size) != plane.camera;
  });
}

std::string CameraRecord::description() const {
  return describe_folder(first_planes_, options_, depth_scale_, source_, notes_);
}

void CameraRecord::add_notes(OutputFiles::Records& records, FrameNotes which, int64_t index,
                             std::span<const PlaneFacts> planes,
                             const std::optional<Pose>& pose) const {
  if (planes.empty()) return;
  if (which.lenses)
    records.push_back({.file = folder_ / lens_folder_name / frame_file_name(index, "toml"),
                       .text = describe_lenses(planes),
                       .is_of_one_frame = true});
  if (!which.poses) return;
  const PlaneFacts* depth = plane_of_stream(planes, "depth");
  const Pose& place = (depth != nullptr ? *depth : planes[0]).camera.to_rig;
  records.push_back({.file = folder_ / pose_folder_name / frame_file_name(index, "txt"),
                     .text = format_pose_file(pose ? std::optional(*pose * place) : std::nullopt),
                     .is_of_one_frame = true});
}

}  // namespace depthscope
