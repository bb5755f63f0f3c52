#include "core/error.h"
#include "python/native/binding.h"

namespace depthscope::python {
namespace {

constexpr const char* capsule_name = "dltensor";

struct BufferFormat {
  char letter;
  uint8_t code, bits;
};

constexpr std::array<BufferFormat, 6> buffer_formats{{{'B', kDLUInt, 8},
                                                      {'H', kDLUInt, 16},
                                                      {'I', kDLUInt, 32},
                                                      {'i', kDLInt, 32},
                                                      {'f', kDLFloat, 32},
                                                      {'d', kDLFloat, 64}}};

py::buffer_info buffer_of(const Array& array) {
  const auto* format = std::ranges::find_if(buffer_formats, [&](const BufferFormat& known) {
    return known.code == array.type.code && known.bits == array.type.bits;
  });
  return {array.data,
          array.type.bits / 8,
          std::string(1, format->letter),
          std::ssize(array.shape),
          array.shape,
          array.strides,
          true};
}

// Whoever takes the tensor renames its capsule.
void release_untaken(PyObject* capsule) {
  if (PyCapsule_IsValid(capsule, capsule_name) == 0) return;
  auto* tensor = static_cast<DLManagedTensor*>(PyCapsule_GetPointer(capsule, capsule_name));
  tensor->deleter(tensor);
}

py::object capsule_of(const Array& array) {
  return py::reinterpret_steal<py::object>(
      PyCapsule_New(library::lend(array), capsule_name, release_untaken));
}

// Apart from Array, since no buffer may point into a GPU.
struct DeviceArray {
  Array array;
};

}  // namespace

Array array_in(const py::handle& object) {
  if (PyCapsule_CheckExact(object.ptr())) {
    auto* tensor = static_cast<DLManagedTensor*>(PyCapsule_GetPointer(object.ptr(), capsule_name));
    if (tensor == nullptr) throw py::error_already_set();
    PyCapsule_SetName(object.ptr(), "used_dltensor");
    return library::array_of(tensor);
  }
  const auto buffer =
      std::make_shared<py::buffer_info>(py::reinterpret_borrow<py::buffer>(object).request());
  Array array{.data = buffer->ptr,
              .shape = {buffer->shape.begin(), buffer->shape.end()},
              .strides = {buffer->strides.begin(), buffer->strides.end()},
              .owner = buffer};
  for (const auto& [letter, code, bits] : buffer_formats)
    if (buffer->format.ends_with(letter)) array.type = {code, bits, 1};
  return array;
}

py::object object_of(Array array) {
  return array.is_on_device() ? py::cast(DeviceArray{std::move(array)})
                              : py::cast(std::move(array));
}

void add_arrays(py::module_& module) {
  py::class_<Array>(module, "Array", py::buffer_protocol())
      .def_buffer(buffer_of)
      .def("capsule", capsule_of);
  py::class_<DeviceArray>(module, "DeviceArray")
      .def("capsule", [](const DeviceArray& own) { return capsule_of(own.array); })
      .def("layout", [](const DeviceArray& own) {
        return py::make_tuple(own.array.shape, own.array.type.bits, own.array.device.device_id);
      });
}

}  // namespace depthscope::python
