#pragma once

#include "app/viewer/views/view.h"

// Placing a camera with the mouse. Each works over the last item.
namespace depthscope::viewer {

// In a flat view. Returns whether the left button is taken for matching points.
bool pick_matching_point(const View& view, const FindSpot& spot);
void draw_matching_points(const View& view, const PlaceSpot& place);
// In a 3D view seen through `eye`. Returns whether a camera is being dragged.
bool drag_camera(const View& view, const Camera& eye);

}  // namespace depthscope::viewer
