#include "engine/output_planes.h"

#include <algorithm>

#include "core/error.h"
#include "core/text.h"

namespace depthscope {

OutputPlanes::OutputPlanes(Engine& engine, const ExportJob& job, const FrameShape& shape)
    : engine_(engine), names_(without_repeats(job.planes)), alpha_(job.alpha) {
  const bool is_cloud = job.sink.format == "ply" || holds_one_frame(job.sink);
  if (names_.empty()) names_ = default_outputs(is_cloud ? Preset{} : job.preset, shape);
  PlanRequest request{names_};
  if (!alpha_.empty()) request.wanted.push_back(alpha_);
  engine.configure(job.preset, request);
  require_runnable(job.preset, engine.prepare(shape));
  if (!alpha_.empty()) check_alpha();
  for (const std::string& name : names_) {
    planes_.push_back({name});
    if (!is_cloud && !warning_ && info_of(name).camera != info_of(names_[0]).camera)
      warning_ = fmt::format(
          "'{}' and '{}' are seen from different cameras, so their pixels do not line up; an align "
          "pass registers them",
          names_[0], name);
  }
}

OutputFrame OutputPlanes::read(const Frame& frame) {
  for (OutputPlane& plane : planes_) {
    plane.pixels = engine_.read(plane.name);
    plane.camera = info_of(plane.name).camera;
    plane.stamp_ns = plane_stamp_ns(frame, plane.name, plane.pixels.kind);
  }
  if (!alpha_.empty()) check_alpha();  // the frame's shape may be new
  return {frame.index, frame.stamp_ns(),
          planes_,     alpha_.empty() ? PlaneView{} : engine_.read(alpha_),
          0,           frame.pose};
}

const PlaneInfo& OutputPlanes::info_of(const std::string& name) const {
  const Plan& plan = *engine_.plan();
  return plan.planes[plan.find(name)];
}

void OutputPlanes::check_alpha() const {
  const PlaneInfo& alpha = info_of(alpha_);
  if (alpha.kind != Kind::mask)
    fail("--alpha {}: it is a {} plane; name a mask", alpha_, kind_name(alpha.kind));
  bool has_color = false;
  for (const std::string& name : names_) {
    if (info_of(name).kind != Kind::color) continue;
    has_color = true;
    if (info_of(name).camera != alpha.camera)
      fail("--alpha {}: it and '{}' are seen from different cameras; add an align pass", alpha_,
           name);
  }
  if (!has_color) fail("--alpha {}: no colour plane is written; add one to --planes", alpha_);
}

SinkOptions sink_options_of(const ExportJob& job) {
  SinkOptions options = job.sink;
  options.preset = job.preset;
  options.inputs.emplace_back(job.preset.origin);
  for (const std::filesystem::path& file : job.preset.files()) options.inputs.push_back(file);
  return options;
}

}  // namespace depthscope
