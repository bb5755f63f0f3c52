#include <algorithm>

#include "app/commands/output_file.h"
#include "core/error.h"
#include "core/warning.h"
#include "fusion/fuse.h"
#include "io/live/feed.h"
#include "io/sink.h"
#include "io/sinks/cloud.h"
#include "python/native/binding.h"

namespace depthscope::python {
namespace {

// The name, the pixels, the kind, the camera and the stamp.
using GivenPlane = std::tuple<std::string, py::object, std::string, CameraNumbers, int64_t>;
// The camera's place in the rig, its planes, the stamp, the pose and the unit of its raw depth.
using GivenResult =
    std::tuple<size_t, std::vector<GivenPlane>, int64_t, std::optional<PoseNumbers>, float>;

// Good while Python holds the pixels.
OutputPlane plane_of(const GivenPlane& given) {
  const auto& [name, pixels, kind_text, numbers, stamp_ns] = given;
  Kind kind = Kind::field;
  for (const Kind one : {Kind::color, Kind::depth, Kind::mask, Kind::tensor})
    if (kind_text == kind_name(one)) kind = one;
  const Camera camera = camera_of(numbers);
  const RawView rows = library::image_in(array_in(pixels), false, nullptr);
  const PlaneView view{kind, camera.size, const_cast<std::byte*>(rows.data), rows.pitch};
  if (rows.row_bytes() != view.row_bytes() || rows.size.height != view.rows())
    fail("{}: its array does not fit its camera", name);
  return {name, view, camera, stamp_ns};
}

// A camera as a sink or a model must know it, before its first frame.
RigCamera described_camera(const py::handle& origin, const py::dict& streams, double depth_scale,
                           bool is_float) {
  const auto text = [](const py::handle& object) {
    return py::module_::import("os").attr("fsencode")(object).cast<std::string>();
  };
  SourceInfo info{.address = text(origin.attr("address")),
                  .format = "program",
                  .fps = origin.attr("fps").cast<double>(),
                  .depth_sample = is_float ? Sample::f32 : Sample::u16,
                  .depth_scale = depth_scale,
                  .poses = text(origin.attr("poses")),
                  .poses_fault = text(origin.attr("poses_fault"))};
  info.unit.is_assumed = origin.attr("is_unit_assumed").cast<bool>();
  info.intrinsics.is_assumed = origin.attr("is_lens_assumed").cast<bool>();
  info.frame_ids = origin.attr("frame_ids").cast<decltype(info.frame_ids)>();
  for (const py::handle input : origin.attr("inputs")) info.inputs.emplace_back(text(input));
  for (const auto [name, camera] : streams)
    info.shape.streams.push_back({text(name), camera_of(camera.cast<CameraNumbers>())});
  return {text(origin.attr("name")), live::source_described_by(std::move(info))};
}

Rig described_rig(const std::vector<std::tuple<py::object, py::dict, double, bool>>& given) {
  std::vector<RigCamera> cameras;
  std::vector<std::string> names;
  for (const auto& [origin, streams, depth_scale, is_float] : given) {
    RigCamera& camera =
        cameras.emplace_back(described_camera(origin, streams, depth_scale, is_float));
    camera.name = unused_name(camera.name, names);
    names.push_back(camera.name);
  }
  return Rig(std::move(cameras));
}

std::unique_ptr<Sink> make_sink(const Rig& rig, const std::string& path, const std::string& format,
                                const std::vector<std::string>& planes,
                                std::optional<double> depth_scale, bool world, bool force) {
  const py::gil_scoped_release released;
  return open_sink({.path = path,
                    .format = format,
                    .force = force,
                    .depth_scale = depth_scale,
                    .world = world,
                    .job = {.planes = planes}},
                   rig);
}

void write_results(Sink& sink, int64_t index, const std::vector<GivenResult>& results) {
  std::vector<std::vector<OutputPlane>> planes(results.size());
  std::vector<OutputFrame> frames;
  for (const auto& [camera, given, stamp_ns, pose, depth_unit] : results) {
    std::vector<OutputPlane>& own = planes[frames.size()];
    for (const GivenPlane& plane : given) own.push_back(plane_of(plane));
    frames.push_back({index, stamp_ns, own, {}, camera, pose_of(pose), depth_unit});
  }
  const py::gil_scoped_release released;
  sink.write_together(frames);
}

py::bytes cloud_ply(const GivenPlane& given_depth, const std::optional<GivenPlane>& given_color,
                    const std::optional<PoseNumbers>& rig_to_world) {
  const OutputPlane depth = plane_of(given_depth);
  const auto color = given_color ? std::optional(plane_of(*given_color)) : std::nullopt;
  std::string ply;
  {
    const py::gil_scoped_release released;
    thread_local std::shared_ptr<const CloudRays> rays;
    if (!rays || rays->camera != depth.camera)
      rays = std::make_shared<const CloudRays>(depth.camera);
    std::vector<CloudPart> parts;
    CloudPart& part = parts.emplace_back(CloudPart{rays, OwnedPlane(depth.pixels)});
    part.to_cloud = depth.camera.to_rig;
    if (rig_to_world) part.to_cloud = *pose_of(rig_to_world) * part.to_cloud;
    if (color) {
      part.color.emplace(color->pixels);
      part.color_camera = color->camera;
    }
    ply = encode_cloud(parts, "", false);
  }
  return ply;
}

template <class Element>
std::vector<Element> elements_in(std::string_view bytes) {
  std::vector<Element> elements(bytes.size() / sizeof(Element));
  bytes.copy(reinterpret_cast<char*>(elements.data()), elements.size() * sizeof(Element));
  return elements;
}

void save_mesh(const std::string& path, bool force, std::string_view positions,
               std::string_view colors, std::string_view triangles,
               const std::array<float, 3>& up) {
  if (!fusion::is_mesh_file(path)) fail("{}: name a file that ends in .ply or .glb", path);
  const OutputFile file(path, force, Inputs());
  const fusion::Mesh mesh{elements_in<Vec3>(positions), elements_in<Rgba>(colors),
                          elements_in<fusion::Mesh::Triangle>(triangles)};
  file.write(extension_of(path) == ".glb" ? encode_glb(mesh, {up[0], up[1], up[2]})
                                          : encode_ply(mesh));
}

}  // namespace

void add_outputs(py::module_& module) {
  module.def("described_rig", described_rig);
  module.def("cloud_ply", cloud_ply);
  module.def("save_mesh", save_mesh, WithoutGil());
  py::class_<Sink>(module, "Sink")
      .def(py::init(&make_sink))
      .def("write", write_results)
      .def("close", [](Sink& sink) { std::ranges::for_each(sink.close(), warn); }, WithoutGil());
}

}  // namespace depthscope::python
