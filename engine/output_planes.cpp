#include "engine/output_planes.h"

#include <algorithm>

#include "core/error.h"
#include "core/text.h"

namespace depthscope {
namespace {

const PlaneInfo& info_of(const Plan& plan, const std::string& name) {
  return plan.planes[plan.find(name)];
}

}  // namespace

OutputPlanes::OutputPlanes(Engine& engine, const ExportJob& job, const Rig& rig)
    : preset_(job.preset), alpha_(job.alpha), sink_(job.sink), cameras_(engine.camera_count()) {
  sink_.preset = preset_;
  sink_.job = {.alpha = alpha_, .first = job.first, .end = job.end, .every = job.every};
  if (rig.frames() > 0) sink_.job.end = std::min(job.end, rig.frames());
  const bool is_cloud = job.sink.format == "ply" || holds_one_frame(job.sink);
  for (size_t camera = 0; camera < cameras_.size(); ++camera) {
    const FrameShape& shape = rig.cameras()[camera].source->info().shape;
    auto& [names, planes] = cameras_[camera];
    names = without_repeats(job.planes);
    if (names.empty()) names = default_outputs(is_cloud ? Preset{} : preset_, shape);
    PlanRequest request{names};
    if (!alpha_.empty()) request.wanted.push_back(alpha_);
    engine.chain(camera).configure(preset_, request);
    const Plan& plan = engine.chain(camera).prepare(shape);
    check(plan, cameras_[camera]);
    for (const std::string& name : names) planes.push_back({name});
    sink_.job.planes.insert(sink_.job.planes.end(), names.begin(), names.end());
    if (plan.history_key() != 0) sink_.job.warmup = job.warmup;
    const Camera& first = info_of(plan, names[0]).camera;
    const auto apart = std::ranges::find_if(
        names, [&](const std::string& name) { return info_of(plan, name).camera != first; });
    if (!is_cloud && apart != names.end())
      warnings_.push_back(fmt::format(
          "'{}' and '{}' are seen from different cameras, so their pixels do not line up; an align "
          "pass registers them",
          names[0], *apart));
  }
  warnings_ = without_repeats(warnings_);
  sink_.job.planes = without_repeats(sink_.job.planes);
}

std::span<const OutputFrame> OutputPlanes::read(const Delivery& delivery, int64_t index) {
  frames_.clear();
  for (size_t camera = 0; camera < cameras_.size(); ++camera) {
    const CameraResult& result = delivery[camera];
    if (!result) continue;
    check(*result.plan, cameras_[camera]);
    for (OutputPlane& plane : cameras_[camera].planes) {
      const DeliveredPlane delivered = result.plane(plane.name);
      plane.pixels = delivered.pixels.view();
      plane.camera = delivered.camera;
      plane.stamp_ns = delivered.stamp_ns;
    }
    frames_.push_back({index, result.stamp_ns, cameras_[camera].planes,
                       result.plane(alpha_).pixels.view(), camera, result.pose, result.depth_unit});
  }
  return frames_;
}

void OutputPlanes::check(const Plan& plan, const Outputs& outputs) const {
  require_runnable(preset_, plan);
  if (alpha_.empty()) return;
  const PlaneInfo& alpha = info_of(plan, alpha_);
  if (alpha.kind != Kind::mask)
    fail("--alpha {}: it is a {} plane; name a mask", alpha_, kind_name(alpha.kind));
  bool has_color = false;
  for (const std::string& name : outputs.names) {
    if (info_of(plan, name).kind != Kind::color) continue;
    has_color = true;
    if (info_of(plan, name).camera != alpha.camera)
      fail("--alpha {}: it and '{}' are seen from different cameras; add an align pass", alpha_,
           name);
  }
  if (!has_color) fail("--alpha {}: no colour plane is written; add one to --planes", alpha_);
}

}  // namespace depthscope
