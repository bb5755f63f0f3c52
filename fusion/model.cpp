#include "fusion/model.h"

#include <algorithm>
#include <utility>

#include "cuda/backend.h"
#include "fusion/mesher.h"
#include "fusion/volume_check.h"
#include "io/support/lines.h"

namespace depthscope::fusion {
namespace {

// Fewer are the work of a voxel or two.
constexpr size_t least_piece_triangles = 16;

DeliveredPlane plane_anywhere(const CameraResult& result, std::string_view name) {
  DeliveredPlane plane = result.plane(name, Place::device);
  return plane ? plane : result.plane(name, Place::host);
}

Shot shot_of(const CameraResult& result, size_t camera, const Pose& rig_to_world) {
  const DeliveredPlane depth = plane_anywhere(result, "depth"),
                       color = plane_anywhere(result, "color");
  if (!depth || depth.pixels.kind != Kind::depth)
    fail("a model is fused from the plane 'depth', and the preset leaves no depth of that name");
  const bool has_color = color && color.pixels.kind == Kind::color;
  return {camera,       depth.pixels, has_color ? color.pixels : Result{},
          depth.camera, color.camera, rig_to_world};
}

}  // namespace

std::optional<cuda::Device> gpu_of(const Backend& backend) {
  const auto* on_gpu = dynamic_cast<const cuda::Backend*>(&backend);
  return on_gpu != nullptr ? std::optional(on_gpu->gpu()) : std::nullopt;
}

std::optional<Pose> pose_in_model(const Delivery& delivery, size_t camera, bool has_own_poses) {
  if (delivery[camera].pose || has_own_poses) return delivery[camera].pose;
  const CameraResult& first = delivery[0];
  if (!first || !first.plan->tracks() || first.motion.is_lost()) return std::nullopt;
  return first.motion.rig_to_world;
}

Model::Model(const Settings& settings, const std::optional<cuda::Device>& gpu, bool has_own_poses)
    : gpu_(gpu), has_own_poses_(has_own_poses) {
  if (gpu) check_cuda_volume(*gpu);
  make_volume(settings);
}

void Model::make_volume(const Settings& settings) {
  volume_ = nullptr;  // first, so that two are never held
  volume_ = gpu_ ? make_cuda_volume(settings, *gpu_) : make_cpu_volume(settings);
}

// A live source's poses may begin late, and what was tracked until then is in another world.
void Model::switch_to_own_poses() {
  has_own_poses_ = true;
  if (moments_ > 0) make_volume(Settings(settings()));
  unposed_ = offered_;
  lost_ = {};
  moments_ = 0;
  up_ = {};
}

bool Model::add(const Delivery& delivery) {
  if (full_at_) return false;
  const auto has_pose = [](const CameraResult& result) { return result && result.pose; };
  if (!has_own_poses_ && std::ranges::any_of(delivery, has_pose)) switch_to_own_poses();
  last_frames_.resize(delivery.size());
  std::vector<Pose> places;
  bool is_first = true;
  for (size_t camera = 0; camera < delivery.size(); ++camera) {
    const CameraResult& result = delivery[camera];
    if (!result) continue;
    // A slower camera's frame comes with several moments.
    const std::pair frame{result.index, result.stamp_ns};
    if (std::exchange(last_frames_[camera], frame) == frame) continue;
    const std::optional<Pose> rig_to_world = pose_in_model(delivery, camera, has_own_poses_);
    if (std::exchange(is_first, false)) {
      offered_.note(result.index);
      const bool is_tracked = !has_own_poses_ || result.plan->shape.tracks_pose;
      if (!rig_to_world) (is_tracked ? lost_ : unposed_).note(result.index);
    }
    if (!rig_to_world) continue;
    const Shot shot = shot_of(result, camera, *rig_to_world);
    if (!volume_->add(shot)) {
      full_at_ = result.index;
      break;
    }
    const Pose to_world = *rig_to_world * shot.depth_camera.to_rig;
    if (places.empty()) up_ = up_ + to_world.rotate({0, -1, 0});
    has_cameras_in_one_place_ |= std::ranges::count(places, to_world) > 0;
    places.push_back(to_world);
  }
  moments_ += places.empty() ? 0 : 1;
  return !full_at_;
}

Mesh Model::mesh(std::optional<int> least_sightings) {
  const int by_default = static_cast<int>(std::min<int64_t>(1 + moments_ / 10, 3));
  Mesh mesh = extract_mesh(volume_->blocks(), settings(), least_sightings.value_or(by_default));
  drop_small_pieces(mesh, least_piece_triangles);
  return mesh;
}

std::vector<std::string> Model::warnings() const {
  std::vector<std::string> warnings;
  if (unposed_.count > 0)
    warnings.push_back(fmt::format("the model leaves out {} with no pose, from frame {}",
                                   counted(unposed_.count, "frame"), unposed_.first));
  if (lost_.count > 0)
    warnings.push_back(fmt::format(
        "the model leaves out {} where tracking was lost, from frame {}; surfaces may be doubled "
        "after a loss",
        counted(lost_.count, "frame"), lost_.first));
  if (has_cameras_in_one_place_)
    warnings.emplace_back(
        "two cameras are in the same place, so their views may not fit together; give each its "
        "pose in a description");
  if (const double share = volume_->share_too_far(); share >= 0.01)
    warnings.push_back(fmt::format(
        "the model leaves out {:.0f}% of the depth, which is too far away for voxels of {} m; use "
        "larger ones",
        100 * share, settings().voxel_m));
  if (full_at_)
    warnings.push_back(
        fmt::format("the model reached its memory budget of {} MB at frame {}, and holds only what "
                    "came before; "
                    "use larger voxels, a crop box or a larger budget",
                    settings().budget_mb, *full_at_));
  return warnings;
}

}  // namespace depthscope::fusion
