#pragma once

#include <string_view>

#include "core/camera.h"
#include "io/support/document.h"

namespace depthscope {

// The calibration.json of an Azure Kinect or an Orbbec Femto. It describes whole sensors, of which
// each mode bins and crops a part. Failures throw Error.
class KinectCalibration {
 public:
  explicit KinectCalibration(std::string_view json);

  // For the mode that makes images of this size.
  [[nodiscard]] Camera depth_camera(Size size) const;
  // Placed relative to the depth camera.
  [[nodiscard]] Camera color_camera(Size size) const;

 private:
  [[nodiscard]] const Node& camera_at(std::string_view location) const;

  Node root_;
};

}  // namespace depthscope
