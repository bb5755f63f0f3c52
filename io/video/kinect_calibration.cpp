#include "io/video/kinect_calibration.h"

#include "io/raw_image.h"

namespace depthscope {
namespace {

constexpr std::string_view depth_location = "CALIBRATION_CameraLocationD0";
constexpr std::string_view color_location = "CALIBRATION_CameraLocationPV0";

// The sensor is binned to `width` by `height`, and the image starts at `left` and `top`.
struct Crop {
  double width, height, left, top;
};

// The narrow modes are not centred on the sensor.
Crop depth_crop(Size size) {
  if (size == Size{640, 576}) return {1024, 1024, 192, 180};
  if (size == Size{320, 288}) return {512, 512, 96, 90};
  if (size == Size{1024, 1024}) return {1024, 1024, 0, 0};
  if (size == Size{512, 512}) return {512, 512, 0, 0};
  fail("no depth mode makes {}x{} images", size.width, size.height);
}

// Every colour mode has the sensor's full width, and its middle rows.
Crop color_crop(const Node& camera, Size size) {
  const double height = size.width * camera.require("SensorHeight").as_positive() /
                        camera.require("SensorWidth").as_positive();
  return {static_cast<double>(size.width), height, 0, (height - size.height) / 2};
}

// The parameters are cx, cy, fx, fy, k1 to k6, the centre of distortion, p2 and p1. The first four
// are fractions of the sensor, measured from its corner.
Camera lens_of(const Node& node, Size size, const Crop& crop) {
  const Node& intrinsics = node.require("Intrinsics");
  const std::vector<double> p = intrinsics.require("ModelParameters").as_numbers(14, 15);
  const Node& model = intrinsics.require("ModelType");
  const bool is_early_model = model.as_text().ends_with("Rational6KT");
  if (!is_early_model && !model.text.ends_with("BrownConrady"))
    model.refuse("is a lens model that is not supported");
  // The early model leaves the factor 2 out of the tangential cross terms; both are near 1e-4.
  Camera camera =
      pinhole_camera(size, p[2] * crop.width, p[3] * crop.height,
                     p[0] * crop.width - crop.left - 0.5, p[1] * crop.height - crop.top - 0.5);
  camera.distortion = distortion_from(std::array{p[4], p[5], p[13], p[12], p[6], p[7], p[8], p[9]});
  return camera;
}

// From the device's frame to the camera's, in metres.
Pose pose_of(const Node& camera) {
  const std::vector<double> r = camera.require("Rt").require("Rotation").as_numbers(9, 9);
  const std::vector<double> t = camera["Rt"].require("Translation").as_numbers(3, 3);
  return {vec3_from(&r[0]), vec3_from(&r[3]), vec3_from(&r[6]), vec3_from(t.data())};
}

}  // namespace

// Some recorders attach the text with its terminating zero.
KinectCalibration::KinectCalibration(std::string_view json)
    : root_(parse_json(json.substr(0, json.find('\0')))) {}

Camera KinectCalibration::depth_camera(Size size) const {
  return lens_of(camera_at(depth_location), size, depth_crop(size));
}

Camera KinectCalibration::color_camera(Size size) const {
  const Node& node = camera_at(color_location);
  Camera camera = lens_of(node, size, color_crop(node, size));
  camera.to_rig = pose_of(camera_at(depth_location)) * pose_of(node).inverse();
  return camera;
}

const Node& KinectCalibration::camera_at(std::string_view location) const {
  const Node& cameras = root_.require("CalibrationInformation").require("Cameras");
  for (const Node& camera : cameras.items)
    if (camera["Location"].text == location) return camera;
  cameras.refuse(fmt::format("lacks {}", location));
}

}  // namespace depthscope
