#pragma once

#include "render/survey.h"

// Lines that help to find one's way round a cloud.
namespace depthscope::render {

// In the view's coordinates. The colour's alpha counts.
struct Line {
  Vec3 from, to;
  Rgba color;
  float weight = 1;            // times the view's usual width
  bool shows_through = false;  // whatever is in front of it
};

// Squares on the floor, with a corner below the camera.
struct Grid {
  Pose to_world;  // from a frame in which the floor is y = 0
  float step_m = 1;
  Range x, z;  // in steps
};

// Wide enough for the survey's points.
Grid floor_grid(const DepthSurvey& survey);
void add_grid(std::vector<Line>& lines, const Grid& grid);

// What a camera sees out to `depth_m`, with a mark on the top edge.
void add_frustum(std::vector<Line>& lines, const Camera& camera, float depth_m, Rgba color);
// The edges of a box along the axes.
void add_box(std::vector<Line>& lines, Vec3 low, Vec3 high, Rgba color);
// Tells the cameras of a rig apart.
Rgba camera_color(size_t index);

}  // namespace depthscope::render
