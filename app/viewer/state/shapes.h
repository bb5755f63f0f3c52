#pragma once

#include "app/viewer/state/box.h"
#include "app/viewer/state/handle.h"
#include "core/passes/plane_mask.h"
#include "render/guides.h"

// The boxes and planes of passes, as lines and handles.
namespace depthscope::viewer {

struct Shape {
  std::vector<render::Line> lines;
  std::vector<Handle> handles;  // of two in one place, the earlier is taken
  std::string advice;           // where there is little to see or to drag
};

bool has_shape(const Pass& pass);

// In the box's `fixed_to`, where the eye stands too. The face whose handle is `lit` is filled in.
Shape box_shape(const MaskBox& box, const Camera& eye, float arrow_pixels, std::string_view lit);
// Near and far across a camera's view, in its own frame.
Shape range_shape(const PassEntry& entry, const Camera& camera, std::string_view lit);
// The two heights over the floor, under and above all the points. `right` sets their sides' way.
Shape heights_shape(const PassEntry& entry, const Ground& floor, std::span<const Vec3> points,
                    Vec3 right, std::string_view lit);

}  // namespace depthscope::viewer
