#pragma once

#include "track/equations.h"
#include "track/pyramid.h"

namespace depthscope::track {

// Points of a keyframe, in its depth camera's frame, and how what is measured of each changes as
// it moves. That is worked out once, so an alignment only has to sample the new frame.
template <class Point>
struct Points {
  std::vector<Point> points;
  std::vector<Slopes> slopes;
};

// Where the surface is flat. Its plane holds each X with dot(X - place, normal) = 0.
struct Facet {
  Vec3 place, normal;  // scaled to give the difference in nearness
};

// Where the brightness changes.
struct Mark {
  Vec3 place;
  float brightness;
  float weight;  // less on sharp edges, whose brightness blur and sampling change most
};

// The brightness at a point. A mark's slopes are against `rising`: one that has moved uphill is
// found darker than that place is.
struct Shading {
  float level;
  Vec3 rising;  // levels for each metre that the point moves
  float slope;  // levels a pixel
};
// The layer must surround the point's pixel by a margin of 2.
Shading shading_at(const Layer& brightness, const Pose& to_color, Vec3 place);

// Give it the coarsest level's, whose facets noise tilts least.
bool sees_every_motion(const Points<Facet>& facets, const Points<Mark>& marks);

// What later frames are aligned to. It never changes once it is shared.
struct Keyframe {
  struct Level {
    Points<Facet> facets;
    Points<Mark> marks;
    Equations displacement;  // the mean square angle by which a Twist moves its points
  };

  int levels = 0;
  std::array<Level, most_levels> level;
  float usual_depth_m = 1e-3F;  // the median; nearer points are trusted less
  bool is_firm = false;         // every motion changes what is seen, unlike at a blank wall

  Keyframe();
  // `to_color` takes points to the colour camera, as it stood at its own stamp.
  void build(const Pyramid& frame, const Pose& to_color);
  [[nodiscard]] bool is_empty() const;
  // The RMS angle by which a motion moves its points, as the camera sees them.
  [[nodiscard]] float angle_moved(const Pose& motion) const;
  [[nodiscard]] size_t bytes() const;
};

// Of either kind, on any level.
inline constexpr size_t most_points = 5000;

}  // namespace depthscope::track
