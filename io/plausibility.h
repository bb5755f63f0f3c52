#pragma once

#include <optional>
#include <string>

#include "io/raw_image.h"

// Whether a unit and a lens can be what they claim. The warnings hold no measured value, so that
// those of a live source stay the same from frame to frame.
namespace depthscope {

// How deep a scene is, with some unit.
struct SceneDepth {
  double unit = 1;
  bool is_reciprocal = false;  // a larger unit brings the scene nearer
  // A tenth of the readings is nearer, a half, and a tenth is farther.
  double near_m = 0, usual_m = 0, far_m = 0;

  [[nodiscard]] SceneDepth with_unit(double other) const;
};

// From a few thousand pixels. None where they hold no reading.
std::optional<SceneDepth> measure_scene(const RawView& depth, double unit, DepthEncoding encoding);

// Names the likely unit, when the scene is too deep or too shallow for any depth camera.
std::optional<std::string> unit_warning(const SceneDepth& scene, const std::string& origin);

// Writers mean metres a unit, units a metre or millimetres a unit by `depth_scale`. This is the
// unit that a number of that size usually stands for.
double usual_meaning(double written_scale);
// Those of the three units that give a plausible scene, the likeliest first.
std::vector<double> plausible_meanings(double written_scale, const SceneDepth& scene);

// Whether the principal point is about where images of this size have it.
bool is_centred_in(const Camera& camera, Size size);
// What is odd about the lens, as a complaint that lacks a subject. Where the size of its images was
// stated with it, an off-centre lens is taken for a crop.
std::optional<std::string> lens_complaint(const Camera& camera, bool has_stated_size);

}  // namespace depthscope
