#pragma once

#include "core/backend.h"

namespace depthscope {

// It is absent when it has no pixels.
struct DeliveredPlane {
  Result pixels;
  Camera camera;
  int64_t stamp_ns = 0;  // of the stream that it comes from
  PlaneId id = no_plane;

  explicit operator bool() const { return static_cast<bool>(pixels); }
};

// What one camera's chain made of its frame. A copy keeps the planes for as long as it lasts.
struct CameraResult {
  std::shared_ptr<const Plan> plan;  // null where the camera sat the moment out
  int64_t index = 0;                 // of the camera's own frame
  int64_t stamp_ns = 0;
  std::optional<Pose> pose;  // rig to world
  Motion motion;             // as this camera found it; tracked if Plan::tracks
  // So that the user should be told. An unchanging blank wall counts only where a pose is wanted.
  bool is_lost = false;
  bool is_exact = true;  // it is what playing from frame 0 gives
  bool lags = false;     // it is not, as a slow pass gave an older frame's image
  float depth_unit = 0;  // metres between the levels of its raw depth; 0 where that is floats
  std::vector<DeliveredPlane> planes;
  std::vector<StageTime> times;

  explicit operator bool() const { return plan != nullptr; }
  // Absent unless it was delivered there.
  [[nodiscard]] DeliveredPlane plane(std::string_view name, Place place = Place::host) const {
    const PlaneId id = plan ? plan->find(name) : no_plane;
    for (const DeliveredPlane& one : planes)
      if (one.id == id && one.pixels.place == place) return one;
    return {};
  }
};

// One moment, with a result for each camera.
using Delivery = std::vector<CameraResult>;

// Takes planes from the kernels by a way of its own, as the window does.
class Receiver {
 public:
  virtual ~Receiver() = default;

  // In place of Backend::run, for a backend that has `plan` loaded. It must not wait. After a
  // failure it is called again with no collect() between.
  virtual void start(size_t camera, const std::shared_ptr<Backend>& backend, const Plan& plan,
                     const Frame& frame) = 0;
  // Every camera that has a result was started, and has finished.
  virtual void collect(const Delivery& delivery) = 0;
};

}  // namespace depthscope
