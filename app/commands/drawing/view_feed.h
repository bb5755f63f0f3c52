#pragma once

#include "app/commands/drawing/view_options.h"
#include "engine/camera_chain.h"
#include "engine/delivery.h"

namespace depthscope {

// One camera's planes for a view, frame after frame.
class ViewFeed {
 public:
  // In host memory. It is absent when it has no pixels.
  struct Plane {
    Result pixels;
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

  // Configures the camera's chain to make them. Throws Error when the preset cannot run on frames
  // of this shape, or lacks a plane that the view needs.
  ViewFeed(const ViewOptions& view, const Preset& preset, CameraChain& chain,
           const FrameShape& shape);

  void take(const CameraResult& result);
  // In place of the pose that came with it.
  void place(const std::optional<Pose>& pose) { planes_.pose = pose; }
  // A camera that sits the frame out keeps its last planes, and has none before its first.
  [[nodiscard]] const Planes& planes() const { return planes_; }
  [[nodiscard]] Size size() const;
  // Of the colour of a blend.
  [[nodiscard]] Size paint_size() const;

 private:
  struct Names {
    std::string shown, companion, before, companion_before;
  };

  static Names configure(const ViewOptions& view, const Preset& preset, CameraChain& chain,
                         const FrameShape& shape);

  const CameraChain& chain_;
  Names names_;
  Planes planes_;
};

}  // namespace depthscope
