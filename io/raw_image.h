#pragma once

#include "core/frame.h"
#include "io/image/image.h"

// From a decoded image to a part of a frame. Errors do not name the file.
namespace depthscope {

enum class DepthEncoding {
  z,
  ray,        // distance from the camera's centre
  disparity,  // z = fx * baseline / (stored * scale)
  inverse,    // z = 1 / (stored * scale)
  sunrgbd,    // 16 bits, rotated left by 3
};

// In the enum's order.
std::span<const std::string> depth_encoding_names();

// How stored values become metres.
struct DepthRules {
  std::optional<double> scale;    // wins over the image's own
  double integer_scale = 0.001;   // assumed for whole numbers when nothing states a scale
  std::optional<double> invalid;  // else 65535 in 16 bits
  DepthEncoding encoding = DepthEncoding::z;
  double baseline_m = 0;
  bool swap_bytes = false;

  [[nodiscard]] double scale_of(const Image& image) const;
};

// Each resizes `camera` to the image. Depth that is not metric is refused.
RawImage as_depth(Image image, const Camera& camera, const DepthRules& rules);
RawImage as_color(const Image& image, const Camera& camera);
RawImage as_mask(const Image& image, const Camera& camera);
RawImage as_field(const Image& image, const Camera& camera);

// A centred pinhole camera as wide as a Kinect's, for a source that gives none.
Camera assumed_camera(Size size);
// Throws Error unless the values are finite and fx is positive. With a negative fy, y runs up.
Camera pinhole_camera(Size size, double fx, double fy, double cx, double cy);
// From three values, `step` apart.
Vec3 vec3_from(const double* values, size_t step = 1);
// Whether a distortion model of this name, in ROS or librealsense, has OpenCV's coefficients.
bool is_opencv_lens(std::string_view model);
// From up to eight coefficients in OpenCV's order.
Distortion distortion_from(std::span<const double> coefficients);

// A warning, naming the setting that mends it, when 16-bit depth looks swapped or rotated.
std::optional<std::string> scrambling_warning(const RawView& depth);

}  // namespace depthscope
