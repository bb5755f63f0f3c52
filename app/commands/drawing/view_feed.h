#pragma once

#include "app/commands/drawing/view_options.h"
#include "engine/run_range.h"
#include "io/rig.h"

namespace depthscope {

// One camera's planes for a view, frame after frame.
class ViewFeed {
 public:
  // In host memory. It is absent when it has no pixels.
  struct Plane {
    PlaneView pixels;
    Camera camera;
    bool is_brightness = false;
  };
  struct Planes {
    Plane shown;      // the plane of a 2D view, or the depth of a 3D one
    Plane companion;  // what lies under a mask, or the colour of a cloud
    Plane before, companion_before;
    std::optional<Pose> pose;  // rig to world
    bool sits_out = false;
  };

  // Throws Error when the preset cannot run, or lacks a plane that the view needs.
  ViewFeed(const ViewOptions& view, const Preset& preset, std::shared_ptr<Backend> backend,
           const Rig& rig, size_t camera);

  // Runs one frame on the way to this frame of the rig. True once there.
  bool step_towards(int64_t rig_frame);
  // A camera that sits the frame out keeps its last planes, and has none before its first.
  [[nodiscard]] const Planes& planes() const { return planes_; }
  [[nodiscard]] Size size() const;

 private:
  struct Names {
    std::string shown, companion, before, companion_before;
  };

  Names configure(const ViewOptions& view, const Preset& preset);
  Plane read(const std::string& name);

  const Rig& rig_;
  size_t camera_;
  Engine engine_;
  Names names_;
  ExactRun run_;
  Planes planes_;
};

}  // namespace depthscope
