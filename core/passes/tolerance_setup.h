#pragma once

#include <cmath>
#include <numbers>

#include "core/passes/tolerance.h"
#include "core/step_setup.h"

namespace depthscope {

// The two parameters behind a Tolerance.
inline Parameter threshold_parameter(float initial, std::string help) {
  return parameter::real("threshold", initial, positive_metres, std::move(help))
      .in("m")
      .slides(0, 0.1F);
}

inline Parameter growth_parameter(int initial) {
  return parameter::integer("noise_growth", initial, {0, 2},
                            "The threshold grows with this power of distance");
}

inline Tolerance read_tolerance(const StepSetup& step) {
  return {step.real("threshold"), step.integer("noise_growth")};
}

// Ends the definition of a pass that has them.
inline std::string with_limit_defined(const std::string& definition) {
  return definition +
         "\n\nFor a reading `d`, `limit` is `threshold`, `threshold*d` or `threshold*d*d` for "
         "`noise_growth` 0, 1 or 2, and at most 1000 m.";
}

// A tolerance for each pixel of distance, stated as an angle so that it suits any resolution.
inline Parameter slant_parameter(float initial, std::string help) {
  return parameter::real("max_slant", initial, {0, 89.9F}, std::move(help))
      .in("degrees")
      .slides(60, 89.9F);
}

inline Tolerance read_slant(const StepSetup& step) {
  const Camera& camera = step.in().camera;
  const float slope = std::tan(step.real("max_slant") * std::numbers::pi_v<float> / 180);
  return {slope / lesser(std::abs(camera.fx), std::abs(camera.fy)), 1};
}

inline std::string with_slant_defined(const std::string& definition) {
  return definition +
         "\n\nFor a reading `d`, `limit` is `tan(max_slant)/f*d`, with `f` the lesser focal "
         "length: "
         "the step from one pixel to the next on a surface turned that far from the camera.";
}

}  // namespace depthscope
