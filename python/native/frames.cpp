#include <algorithm>

#include "core/error.h"
#include "core/warning.h"
#include "io/image/image.h"
#include "io/plausibility.h"
#include "io/recording.h"
#include "python/native/binding.h"

namespace depthscope::python {
namespace {

// The name, the pixels, the camera, whether blue is first, and a stamp of its own.
using GivenStream =
    std::tuple<std::string, py::object, CameraNumbers, bool, std::optional<int64_t>>;

RawImage image_of(const std::string& name, const Array& array, const Camera& camera,
                  bool is_bgr) try {
  // CUDA's legacy default stream, which Python has had the tensor's own stream lead into.
  void* const stream = reinterpret_cast<void*>(1);  // NOLINT(performance-no-int-to-ptr)
  const RawView pixels = library::image_in(array, is_bgr, array.is_on_device() ? stream : nullptr);
  const Kind kind = stream_kind(name);
  if (kind != Kind::color && pixels.format.channels != Channels::grey)
    fail("its shape must be [H, W]");
  if (kind == Kind::color && pixels.format.sample > Sample::u16)
    fail("its type must be uint8 or uint16; scale it to 0 to 255, and convert it");
  if (kind == Kind::mask && pixels.format.sample != Sample::u8) fail("its type must be uint8");
  if (pixels.size != camera.size) fail("its size differs from its camera's");
  return {pixels, camera};
} catch (const Error& error) {
  fail("{}: {}", name, error.what());
}

GivenFrame make_frame(const std::vector<GivenStream>& streams, double depth_scale,
                      std::optional<double> invalid, const std::optional<PoseNumbers>& pose,
                      bool tracks_pose, std::optional<int64_t> index) {
  GivenFrame given{{.index = index.value_or(0), .pose = pose_of(pose), .tracks_pose = tracks_pose},
                   {},
                   index.has_value(),
                   std::get<4>(streams.at(0)).has_value()};
  for (const auto& [name, pixels, camera, is_bgr, stamp] : streams) {
    const Array& array = given.arrays.emplace_back(array_in(pixels));
    given.frame.set(name, image_of(name, array, camera_of(camera), is_bgr), stamp);
  }
  RawFormat& format = given.frame.depth().pixels.format;
  format.metres_per_unit = static_cast<float>(depth_scale);
  format.invalid = invalid.value_or(format.sample == Sample::u16 ? 65535 : 0);
  return given;
}

void warn_of_unit(const GivenFrame& given) {
  const RawView& depth = given.frame.depth().pixels;
  if (const auto scene = measure_scene(depth, depth.format.metres_per_unit, DepthEncoding::z))
    if (const auto warning = unit_warning(*scene, "the frame's")) warn(*warning);
}

}  // namespace

std::optional<PoseNumbers> numbers_of(const std::optional<Pose>& pose) {
  return pose ? std::optional(matrix_of(*pose)) : std::nullopt;
}

CameraNumbers numbers_of(const Camera& camera) {
  const auto& [k1, k2, p1, p2, k3, k4, k5, k6] = camera.distortion;
  CameraNumbers numbers{static_cast<float>(camera.size.width),
                        static_cast<float>(camera.size.height),
                        camera.fx,
                        camera.fy,
                        camera.cx,
                        camera.cy,
                        k1,
                        k2,
                        p1,
                        p2,
                        k3,
                        k4,
                        k5,
                        k6};
  std::ranges::copy(matrix_of(camera.to_rig), numbers.end() - 12);
  return numbers;
}

std::optional<Pose> pose_of(const std::optional<PoseNumbers>& numbers) {
  if (!numbers) return std::nullopt;
  const PoseNumbers& m = *numbers;
  return Pose{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[3], m[7], m[11]}};
}

Camera camera_of(const CameraNumbers& numbers) {
  const CameraNumbers& n = numbers;
  PoseNumbers to_rig{};
  std::copy(n.end() - 12, n.end(), to_rig.begin());
  return {checked_size(static_cast<int64_t>(n[0]), static_cast<int64_t>(n[1])),
          n[2],
          n[3],
          n[4],
          n[5],
          {n[6], n[7], n[8], n[9], n[10], n[11], n[12], n[13]},
          *pose_of(to_rig)};
}

Frame GivenFrame::numbered(int64_t number) const {
  Frame copy = frame;
  if (!has_index) copy.index = number;
  if (!has_stamp)
    for (StreamImage& stream : copy.streams)
      stream.stamp_ns = std::llround(static_cast<double>(number) * 1e9 / default_fps);
  return copy;
}

void add_frames(py::module_& module) {
  py::class_<GivenFrame>(module, "Frame")
      .def(py::init(&make_frame))
      .def("warn_of_unit", warn_of_unit);
  module.def("is_rigid", [](const PoseNumbers& pose) { return is_rigid(*pose_of(pose)); });
  module.attr("max_side") = max_image_side;
}

}  // namespace depthscope::python
