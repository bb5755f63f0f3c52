#pragma once

#include <deque>

#include "app/viewer/playback/snapshot.h"
#include "engine/measure.h"

namespace depthscope::viewer {

// A place that was clicked. It remembers the picture that it was clicked in, so that it can be
// found in any other.
struct Spot {
  size_t lane = 0;  // which camera of a rig
  Camera camera;
  Pixel pixel;
  float depth_m = 1;      // at the time
  bool is_fixed = false;  // it stays at that depth, whatever the picture has there now

  [[nodiscard]] Vec3 in_rig() const;
  [[nodiscard]] Pixel in(const Camera& other) const;
  // In the frame of the depth's camera; none without a reading.
  [[nodiscard]] std::optional<Vec3> point(const HostPlane& depth) const;
  bool operator==(const Spot&) const = default;
};

// The spot at a pixel of `camera`, on the surface that `depth` has there, else at `usual_depth_m`.
Spot spot_at(size_t lane, const Camera& camera, Pixel pixel, const HostPlane& depth,
             float usual_depth_m);

// What is being measured.
struct Marks {
  std::optional<Spot> probe;
  std::optional<std::array<Spot, 2>> line, box;  // by their ends, and by opposite corners

  [[nodiscard]] bool is_empty() const { return !probe && !line && !box; }
  // The box on a plane that this camera sees.
  [[nodiscard]] Rect box_in(const Camera& camera) const;
  bool operator==(const Marks&) const = default;
};

// The probe and the box over many frames. Each pair holds the raw depth's, then the filtered.
class Study {
 public:
  struct Reading {
    int64_t index;
    std::array<float, 2> depth_m;
  };

  explicit Study(const Marks& marks) : marks_(marks) {}

  // Frames between may be missing.
  void add(const CameraResult& frame, const std::array<HostPlane, 2>& depths);

  // Up to the last few hundred.
  [[nodiscard]] const std::deque<Reading>& trace() const { return trace_; }
  [[nodiscard]] const std::array<TemporalNoise, 2>& noise() const { return noise_; }

 private:
  Marks marks_;
  std::optional<Pose> last_pose_;
  std::deque<Reading> trace_;
  std::array<TemporalNoise, 2> noise_;
};

}  // namespace depthscope::viewer
