#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "io/source.h"
#include "library/dlpack.h"

// The module depthscope._native. It is no promise: python/depthscope checks what users give, and
// _native.pyi describes what crosses.
namespace depthscope::python {

namespace py = pybind11;
using library::Array;
using WithoutGil = py::call_guard<py::gil_scoped_release>;

// Row by row.
using PoseNumbers = std::array<float, 12>;
// Width, height, fx, fy, cx, cy, the distortion, and the place in the rig.
using CameraNumbers = std::array<float, 26>;

std::optional<PoseNumbers> numbers_of(const std::optional<Pose>& pose);
CameraNumbers numbers_of(const Camera& camera);
std::optional<Pose> pose_of(const std::optional<PoseNumbers>& numbers);
Camera camera_of(const CameraNumbers& numbers);
// For text that may hold a file's name, which need not be UTF-8.
py::str text_of(const std::string& text);

// Shares the memory of a buffer or a DLPack capsule. Its last copy must go with the GIL held.
Array array_in(const py::handle& object);
// An Array of the module, which has the buffer protocol and gives capsules.
py::object object_of(Array array);

// A frame on Python's memory. Its images have no owner, so the engine holds nothing of Python's.
struct GivenFrame {
  Frame frame;
  std::vector<Array> arrays;
  bool has_index = false, has_stamp = false;

  // With this number for an index, and at 30 frames a second, where it has none of its own.
  [[nodiscard]] Frame numbered(int64_t number) const;
};

void add_arrays(py::module_& module);
void add_frames(py::module_& module);
void add_recordings(py::module_& module);
void add_pipelines(py::module_& module);
void add_outputs(py::module_& module);

}  // namespace depthscope::python
