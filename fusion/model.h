#pragma once

#include "engine/delivery.h"
#include "fusion/mesh.h"
#include "fusion/volume.h"

namespace depthscope::fusion {

// The GPU that a backend runs on; none for the CPU's.
std::optional<cuda::Device> gpu_of(const Backend& backend);

// Where a camera's frame puts the rig in a model's world: by the source's poses if it has any, and
// else as the first camera was tracked. None in a gap of those poses, or while tracking is lost.
std::optional<Pose> pose_in_model(const Delivery& delivery, size_t camera, bool has_own_poses);

// The rig stage that fuses an engine's deliveries: the planes `depth` and `color` of every camera,
// each where its pose puts it. One thread uses it at a time. Failures throw Error.
class Model {
 public:
  // On a GPU the kernels are first checked against the CPU's. `has_own_poses` says that the source
  // gives poses, so that a frame without one is in a gap.
  Model(const Settings& settings, const std::optional<cuda::Device>& gpu, bool has_own_poses);

  // False once the budget has been reached.
  bool add(const Delivery& delivery);
  // What has been fused outside it is only hidden.
  void set_crop(const Box& crop) { volume_->set_crop(crop); }
  // `least_sightings` is how many readings a voxel needs; by default up to 3, as frames come.
  [[nodiscard]] Mesh mesh(std::optional<int> least_sightings = {});

  [[nodiscard]] const Settings& settings() const { return volume_->settings(); }
  [[nodiscard]] bool is_on_gpu() const { return gpu_.has_value(); }
  [[nodiscard]] bool has_own_poses() const { return has_own_poses_; }
  [[nodiscard]] bool is_full() const { return full_at_.has_value(); }
  [[nodiscard]] int64_t moments() const { return moments_; }
  [[nodiscard]] size_t bytes() const { return volume_->block_count() * sizeof(Block); }
  // Upwards in the first camera's pictures, on the whole.
  [[nodiscard]] Vec3 up() const { return up_; }
  // Of what has been left out.
  [[nodiscard]] std::vector<std::string> warnings() const;

 private:
  struct FrameCount {
    int64_t count = 0, first = 0;

    void note(int64_t frame) { first = count++ == 0 ? frame : first; }
  };

  void make_volume(const Settings& settings);
  void switch_to_own_poses();

  std::unique_ptr<Volume> volume_;
  std::optional<cuda::Device> gpu_;
  bool has_own_poses_;
  std::vector<std::optional<std::pair<int64_t, int64_t>>> last_frames_;  // index and stamp
  int64_t moments_ = 0;
  FrameCount offered_, unposed_, lost_;
  std::optional<int64_t> full_at_;
  bool has_cameras_in_one_place_ = false;
  Vec3 up_;
};

}  // namespace depthscope::fusion
