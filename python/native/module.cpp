#include <mutex>

#include "app/commands/command_line.h"
#include "core/error.h"
#include "core/network/runtime.h"
#include "core/warning.h"
#include "python/native/binding.h"

namespace depthscope::python {
namespace {

// Any thread may warn, so warnings wait here until Python asks.
std::mutex waiting_mutex;
std::vector<std::string> waiting_warnings;

void keep_warning(const std::string& warning) {
  const std::scoped_lock lock(waiting_mutex);
  waiting_warnings.push_back(warning);
}

py::list take_warnings() {
  std::vector<std::string> taken;
  {
    const std::scoped_lock lock(waiting_mutex);
    taken.swap(waiting_warnings);
  }
  py::list texts;
  for (const std::string& warning : taken) texts.append(text_of(warning));
  return texts;
}

int run_command(const std::vector<std::string>& words) {
  std::vector<const char*> arguments;
  arguments.reserve(words.size());
  for (const std::string& word : words) arguments.push_back(word.c_str());
  listen_to_warnings({});
  const int status = run_command_line(static_cast<int>(words.size()), arguments.data());
  listen_to_warnings(keep_warning);
  return status;
}

void add_errors(py::module_& module) {
  static PyObject* const type = PyErr_NewException("depthscope._native.Error", nullptr, nullptr);
  module.attr("Error") = py::handle(type);
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const Error& error) {
      PyErr_SetObject(type, text_of(error.what()).ptr());
    } catch (const std::system_error& error) {
      PyErr_SetObject(type, text_of(message_of(error)).ptr());
    }
  });
}

}  // namespace

py::str text_of(const std::string& text) {
  return py::reinterpret_steal<py::str>(
      PyUnicode_DecodeFSDefaultAndSize(text.data(), std::ssize(text)));
}

}  // namespace depthscope::python

PYBIND11_MODULE(_native, module) {
  using namespace depthscope::python;
  depthscope::listen_to_warnings(keep_warning);
  module.attr("version") = DEPTHSCOPE_VERSION;
  module.def("take_warnings", take_warnings);
  module.def("run_command", run_command, WithoutGil());
  module.def("offer_onnx_runtime", depthscope::onnx::offer_runtime);
  module.def("abandon", [](const py::object& object) { object.inc_ref(); });
  add_errors(module);
  add_arrays(module);
  add_frames(module);
  add_recordings(module);
  add_pipelines(module);
  add_outputs(module);
}
