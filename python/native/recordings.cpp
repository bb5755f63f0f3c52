#include "core/warning.h"
#include "io/rig.h"
#include "library/window.h"
#include "python/native/binding.h"

namespace depthscope::python {
namespace {

Rig open_cameras(const std::vector<std::string>& addresses, const SourceOptions& options,
                 bool is_rig) {
  const py::gil_scoped_release released;
  return is_rig ? open_rig(addresses, options) : Rig(open_source(addresses.at(0), options));
}

py::list texts_of(const auto& texts) {
  py::list list;
  for (const auto& text : texts) list.append(text_of(text));
  return list;
}

py::list describe_cameras(const Rig& rig) {
  using namespace py::literals;
  py::list cameras;
  for (const RigCamera& camera : rig.cameras()) {
    const SourceInfo& info = camera.source->info();
    py::dict streams;
    for (const auto& [name, lens] : info.shape.streams) streams[py::str(name)] = numbers_of(lens);
    const py::dict origin("address"_a = text_of(info.address), "name"_a = text_of(camera.name),
                          "fps"_a = info.fps, "inputs"_a = texts_of(info.inputs),
                          "frame_ids"_a = info.frame_ids, "poses"_a = text_of(info.poses),
                          "poses_fault"_a = text_of(info.poses_fault),
                          "is_unit_assumed"_a = info.unit.is_assumed,
                          "is_lens_assumed"_a = info.intrinsics.is_assumed);
    cameras.append(py::make_tuple(origin, streams, info.depth_scale));
  }
  return cameras;
}

py::object read_frame(const Rig& rig, size_t camera, int64_t index) {
  const std::optional<int64_t> own = rig.frame_of(camera, index);
  if (!own) return py::none();
  const Frame frame = [&] {
    const py::gil_scoped_release released;
    return rig.cameras().at(camera).source->read(*own);
  }();
  py::list streams;
  for (const StreamImage& stream : frame.streams) {
    const Channels channels = stream.pixels.format.channels;
    streams.append(
        py::make_tuple(stream.name, object_of(library::array_of(stream.pixels, stream.owner, 0)),
                       numbers_of(stream.camera),
                       channels == Channels::bgr || channels == Channels::bgra, stream.stamp_ns));
  }
  const RawFormat& format = frame.depth().pixels.format;
  return py::make_tuple(streams, format.metres_per_unit, format.invalid, numbers_of(frame.pose),
                        frame.tracks_pose, frame.index);
}

void run_window(library::Window& window, const std::vector<std::string>& addresses,
                const SourceOptions& source, const std::string& preset,
                const std::vector<std::string>& settings, int backend) {
  window.run({addresses, source, preset, settings, static_cast<BackendRequest>(backend)});
}

}  // namespace

void add_recordings(py::module_& module) {
  py::class_<SourceOptions>(module, "SourceOptions")
      .def(py::init())
      .def_readwrite("depth_scale", &SourceOptions::depth_scale)
      .def_readwrite("intrinsics", &SourceOptions::intrinsics)
      .def_readwrite("skip_unpaired", &SourceOptions::skip_unpaired)
      .def_readwrite("swap_bytes", &SourceOptions::swap_bytes)
      .def_readwrite("depth_encoding", &SourceOptions::depth_encoding)
      .def_readwrite("depth_topic", &SourceOptions::depth_topic)
      .def_readwrite("color_topic", &SourceOptions::color_topic)
      .def_readwrite("infrared_topic", &SourceOptions::infrared_topic)
      .def_readwrite("confidence_topic", &SourceOptions::confidence_topic)
      .def_readwrite("camera", &SourceOptions::camera)
      .def_readwrite("poses", &SourceOptions::poses);
  py::class_<Rig>(module, "Rig")
      .def(py::init(&open_cameras))
      .def("frames", &Rig::frames)
      .def("warn", [](const Rig& rig) { std::ranges::for_each(rig.warnings(), warn); })
      .def("cameras", describe_cameras)
      .def("read", read_frame)
      .def("stamp_ns", [](const Rig& rig, int64_t index) { return rig.first().stamp_ns(index); })
      .def(
          "pose", [](const Rig& rig, int64_t index) { return numbers_of(rig.first().pose(index)); },
          WithoutGil());
  py::class_<library::Window>(module, "Window")
      .def(py::init())
      .def(
          "push",
          [](library::Window& window, const GivenFrame& frame, int64_t number) {
            return window.push(frame.numbered(number));
          },
          WithoutGil())
      .def("run", run_window, WithoutGil())
      .def("close", &library::Window::close, WithoutGil());
}

}  // namespace depthscope::python
