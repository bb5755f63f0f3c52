#pragma once

#include "engine/delivery.h"
#include "fusion/mesh.h"
#include "fusion/volume.h"

namespace depthscope::fusion {

// The GPU that a backend runs on; none for the CPU's.
std::optional<cuda::Device> gpu_of(const Backend& backend);

// The rig stage that fuses an engine's deliveries: the planes `depth` and `color` of every camera,
// each where its pose puts it. One thread uses it at a time. Failures throw Error.
class Model {
 public:
  // On a GPU the kernels are first checked against the CPU's. `has_own_poses` says that the source
  // gives poses, so that a frame without one is in a gap.
  Model(const Settings& settings, const std::optional<cuda::Device>& gpu, bool has_own_poses);

  // What a camera's chain must be asked for.
  static PlanRequest request_for(const FrameShape& shape);

  // False once the budget has been reached.
  bool add(const Delivery& delivery);
  // `least_sightings` is how many readings a voxel needs; by default up to 3, as frames come.
  [[nodiscard]] Mesh mesh(std::optional<int> least_sightings = {});

  [[nodiscard]] const Settings& settings() const { return volume_->settings(); }
  [[nodiscard]] bool is_on_gpu() const { return is_on_gpu_; }
  [[nodiscard]] int64_t moments() const { return moments_; }
  [[nodiscard]] size_t bytes() const { return volume_->block_count() * sizeof(Block); }
  // Upwards in the first camera's pictures, on the whole.
  [[nodiscard]] Vec3 up() const { return up_; }
  // Of what has been left out.
  [[nodiscard]] std::vector<std::string> warnings() const;

 private:
  struct Omissions {
    int64_t count = 0, first = 0;

    void note(int64_t frame) { first = count++ == 0 ? frame : first; }
  };

  std::optional<Pose> place(const CameraResult& result, bool is_counted);

  std::unique_ptr<Volume> volume_;
  bool is_on_gpu_, has_own_poses_;
  std::vector<std::optional<std::pair<int64_t, int64_t>>> last_frames_;  // index and stamp
  int64_t moments_ = 0;
  Omissions unposed_, lost_;
  std::optional<int64_t> full_at_;
  bool has_cameras_in_one_place_ = false;
  Vec3 up_;
};

}  // namespace depthscope::fusion
