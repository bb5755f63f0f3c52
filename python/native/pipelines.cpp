#include "fusion/fuse.h"
#include "library/runner.h"
#include "python/native/binding.h"

namespace depthscope::python {
namespace {

using library::Runner;

// Each pass's label, with its values as TOML.
py::list describe_preset(const Preset& preset) {
  py::list passes;
  for (size_t position = 0; position < preset.passes.size(); ++position) {
    const PassEntry& entry = preset.passes[position];
    py::dict values;
    values["enabled"] = entry.enabled ? "true" : "false";
    for (size_t i = 0; i < entry.values.size(); ++i) {
      const Parameter& parameter = entry.pass->parameters[i];
      values[py::str(parameter.key)] = text_of(parameter.to_toml(entry.values[i]));
    }
    passes.append(py::make_tuple(preset.label(position), values));
  }
  return passes;
}

py::list describe_passes() {
  py::list passes;
  for (const Pass& pass : all_passes()) {
    py::list signatures, inputs, settings;
    for (const auto& [in, out] : pass.signatures)
      signatures.append(py::make_tuple(kind_name(in), kind_name(out)));
    for (const Input& input : pass.inputs) inputs.append(py::make_tuple(input.key, input.help));
    for (const Parameter& one : pass.parameters)
      settings.append(
          py::make_tuple(one.key, one.to_toml(one.initial), one.accepted(), one.unit, one.help));
    passes.append(py::make_tuple(pass.type, pass.group, pass.help, pass.definition, signatures,
                                 inputs, settings));
  }
  return passes;
}

std::unique_ptr<Runner> make_runner(const Preset& preset, size_t cameras,
                                    const std::vector<std::string>& planes, int backend) {
  const py::gil_scoped_release released;
  return std::make_unique<Runner>(
      preset, cameras,
      api::PipelineOptions{.planes = planes, .backend = static_cast<api::Backend>(backend)});
}

int ordinal_of(const Engine& engine) {
  if (engine.is_on_cpu()) return 0;
  return fusion::gpu_of(engine.backend())->ordinal;
}

const Delivery& run_moment(Runner& runner, const std::vector<const GivenFrame*>& frames,
                           int64_t number, Place place) {
  const py::gil_scoped_release released;
  Moment moment{number};
  for (const GivenFrame* given : frames) {
    moment.frames.push_back(given != nullptr ? std::optional(given->numbered(number))
                                             : std::nullopt);
    if (given == nullptr) continue;
    for (const Array& array : given->arrays)
      if (array.is_on_device() && array.device.device_id != ordinal_of(runner.engine()))
        fail(
            "a tensor is on GPU {0} and the passes run on GPU {1}; move it, or start the program "
            "with CUDA_VISIBLE_DEVICES={0}",
            array.device.device_id, ordinal_of(runner.engine()));
  }
  if (!runner.engine().is_on_cpu()) library::reclaim_lent_memory();
  runner.push(moment);
  return runner.engine().deliver(place);
}

py::list run(Runner& runner, const std::vector<const GivenFrame*>& frames, int64_t number,
             bool on_device) {
  const Delivery& delivery =
      run_moment(runner, frames, number, on_device ? Place::device : Place::host);
  const int gpu = on_device ? ordinal_of(runner.engine()) : 0;
  py::list results;
  for (const CameraResult& result : delivery) {
    if (!result) {
      results.append(py::none());
      continue;
    }
    py::dict planes;
    for (const std::string& name : result.plan->request.wanted) {
      const DeliveredPlane plane = result.plane(name, on_device ? Place::device : Place::host);
      planes[py::str(name)] =
          py::make_tuple(object_of(library::array_of(plane.pixels, gpu)),
                         kind_name(plane.pixels.kind), numbers_of(plane.camera), plane.stamp_ns);
    }
    results.append(py::make_tuple(planes, result.index, result.stamp_ns, numbers_of(result.pose)));
  }
  return results;
}

std::unique_ptr<fusion::Model> make_model(Runner& runner, const Rig& rig, float voxel_m,
                                          const std::optional<std::array<float, 6>>& crop,
                                          int budget_mb) {
  const py::gil_scoped_release released;
  using fusion::Settings;
  if (!(voxel_m >= Settings::least_voxel_m && voxel_m <= Settings::most_voxel_m))
    fail("voxel: give metres from {} to {}, such as 0.01 for a centimetre", Settings::least_voxel_m,
         Settings::most_voxel_m);
  if (budget_mb < 1 || budget_mb > Settings::most_budget_mb)
    fail("memory: give megabytes from 1 to {}", Settings::most_budget_mb);
  Settings settings{.voxel_m = voxel_m, .budget_mb = budget_mb};
  if (crop) {
    const auto& [x0, y0, z0, x1, y1, z1] = *crop;
    settings.crop = {{x0, y0, z0}, {x1, y1, z1}};
  }
  return std::make_unique<fusion::Model>(model_for(runner.engine(), settings, rig, warn));
}

template <class Element>
py::bytes bytes_of(const std::vector<Element>& elements) {
  return {reinterpret_cast<const char*>(elements.data()), elements.size() * sizeof(Element)};
}

py::tuple take_mesh(fusion::Model& model, std::optional<int> sightings, double share) {
  fusion::Mesh mesh;
  {
    const py::gil_scoped_release released;
    std::ranges::for_each(model.warnings(), warn);
    mesh = model.mesh(sightings);
    if (!mesh.triangles.empty()) simplify(mesh, share);
  }
  const Vec3 up = model.up();
  return py::make_tuple(bytes_of(mesh.positions), bytes_of(mesh.colors), bytes_of(mesh.triangles),
                        py::make_tuple(up.x, up.y, up.z));
}

}  // namespace

void add_pipelines(py::module_& module) {
  module.def("passes", describe_passes);
  module.def("presets", built_in_presets);
  py::class_<Preset>(module, "Preset")
      .def(py::init(&load_preset))
      .def(py::init([](const std::string& toml, const std::string& origin) {
        return parse_preset(toml, origin);
      }))
      .def("with_setting",
           [](Preset preset, const std::string& setting) {
             override_setting(preset, setting);
             return preset;
           })
      .def("toml", [](const Preset& preset) { return text_of(to_commented_toml(preset, {})); })
      .def("passes", describe_preset)
      .def("warn_of_rate", [](const Preset& preset, double fps) {
        if (const auto warning = rate_warning(preset, fps)) warn(*warning);
      });
  py::class_<Runner>(module, "Runner")
      .def(py::init(&make_runner))
      .def("run", run)
      .def("set", &Runner::set, WithoutGil())
      .def("reset", &Runner::reset, WithoutGil())
      .def("is_on_cpu", [](Runner& runner) { return runner.engine().is_on_cpu(); });
  py::class_<fusion::Model>(module, "Model")
      .def(py::init(&make_model))
      .def(
          "add",
          [](fusion::Model& model, Runner& runner) { return add_moment(model, runner.engine()); },
          WithoutGil())
      .def("mesh", take_mesh);
}

}  // namespace depthscope::python
