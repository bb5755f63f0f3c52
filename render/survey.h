#pragma once

#include <optional>
#include <vector>

#include "core/camera.h"
#include "render/color_map.h"

// Sparse looks at a plane in host memory, to choose how to show it.
namespace depthscope::render {

struct DepthSurvey {
  Range range{0.3F, 5};      // round numbers that hold all but stray readings
  std::vector<Vec3> points;  // in the view, within the range; empty without readings
  Pose camera_to_world;
  std::vector<Pose> other_cameras;
  std::vector<float> readings;  // a few thousand, in rising order
  std::vector<Vec3> expected;   // for the caller to add: where other frames' points may lie
  std::vector<Vec3> landmarks;  // for the caller to add: what a view must hold, such as cameras

  // Takes in another camera of a rig. The pose stays that of the first.
  void add(const DepthSurvey& other);
  [[nodiscard]] Quantiles quantiles() const;
  // The points, and those expected.
  [[nodiscard]] std::vector<Vec3> extent() const;
};

DepthSurvey survey_depth(const PlaneView& depth, const Camera& camera);

// Centred on 0, and wide enough for the field's values.
Range survey_field(const PlaneView& field);
// For a brightness: from 0 up to all but its glints and glare. None while it is black all over.
std::optional<Range> survey_brightness(const PlaneView& field);
// Until then.
inline constexpr Range unseen_brightness{0, 65535};

// The value that `share` of them are below. Reorders them, and needs at least one.
float percentile(std::vector<float>& values, float share);

}  // namespace depthscope::render
