#pragma once

#include "render/camera_path.h"
#include "render/orbit.h"
#include "render/pick.h"

namespace depthscope::render {

// What stands still in a 3D view. Its coordinates are the view's.
enum class FixedTo { rig, world };

// What one camera gives to a moment. One that sits the moment out gives nothing.
struct CloudPart {
  size_t camera = 0;         // in the rig
  std::optional<Pose> pose;  // rig to world
  CloudLayer layer, before;  // with cameras in the rig's coordinates; `before` may be absent
  CloudLayer uncut;          // optionally, a dim one of all that `layer` was cut from
};

struct PosedDepth {
  HostDepth depth;           // in the rig's coordinates
  std::optional<Pose> pose;  // rig to world
};

struct Guides {
  bool has_grid = false;
  bool has_cameras = false;  // their frusta, and in the world the first one's path
};

// How a view chooses its place, until it is moved.
struct Framing {
  Viewpoint from = Viewpoint::opening;
  bool holds_cameras = false;
  bool is_whole_blend = false;  // of a room and not a cut-out, which is at its best near a camera

  [[nodiscard]] bool is_at_camera() const { return is_whole_blend && from == Viewpoint::opening; }
  bool operator==(const Framing&) const = default;
};

// Makes the 3D scenes of the window and of `render`. What it learns from one frame, the floor and
// the size of things, it holds for the rest, so that the view is steady.
class Stage {
 public:
  explicit Stage(FixedTo fixed_to, CameraPath path = {})
      : fixed_to_(fixed_to), path_(std::move(path)) {}

  [[nodiscard]] FixedTo fixed_to() const { return fixed_to_; }
  // From the rig's coordinates to the view's. In the world, a frame with no pose has no place.
  [[nodiscard]] std::optional<Pose> placing(const std::optional<Pose>& rig_to_world) const;
  // For a path that was not known beforehand. It ignores frames that the path already spans.
  void extend_path(int64_t frame, const std::optional<Pose>& rig_to_world);

  // Learns from one moment. False when that has no reading to place, and what it knew stays.
  bool learn(std::span<const PosedDepth> depths);
  // Another moment that the views below should hold.
  void make_room_for(std::span<const PosedDepth> depths);
  [[nodiscard]] const DepthSurvey& survey() const { return survey_; }
  [[nodiscard]] const Grid& grid() const { return grid_; }

  // With the scene filling the view, and in the world what may be seen along the path too.
  [[nodiscard]] Orbit opening(Size size, const Framing& framing) const;
  // The same from every side, looking the way that `start` does.
  [[nodiscard]] Orbit turntable(const Orbit& start, Size size, const Framing& framing) const;
  // Adds the layers of those that have a place, and the guides.
  void fill(CloudDrawing& cloud, std::span<const CloudPart> parts, Guides guides) const;

 private:
  [[nodiscard]] DepthSurvey survey_along_path() const;
  [[nodiscard]] DepthSurvey survey_to_frame() const;
  void add_path(std::vector<Line>& lines) const;

  FixedTo fixed_to_;
  CameraPath path_;
  DepthSurvey survey_;
  std::vector<Vec3> other_moments_;
  Pose first_in_rig_;  // the place of the survey's first camera
  Grid grid_ = floor_grid(survey_);
};

// The same camera, in the coordinates that `placing` leads to.
Camera placed(Camera camera, const Pose& placing);

}  // namespace depthscope::render
