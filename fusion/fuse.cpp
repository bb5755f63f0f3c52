#include "fusion/fuse.h"

#include <algorithm>

#include "cpu/backend.h"
#include "io/support/file.h"

namespace depthscope::fusion {
namespace {

std::optional<Model> fuse_on(const BackendMaker& make_backend, const Rig& rig, const FuseJob& job,
                             const ExportControl& control) {
  const int64_t end = std::min(job.end, rig.frames());
  Engine engine(make_backend, rig.cameras().size(), control.on_warning);
  configure_for_model(engine, job.preset, rig);
  Model model = model_for(engine, job.settings, rig, control.on_warning);
  ExactPlayhead playhead(rig, {.end = end,
                               .on_progress = control.on_progress,
                               .stop = control.stop,
                               .on_damage = job.on_damage});
  for (int64_t index = job.first; index < end && !playhead.was_stopped(); ++index) {
    engine.push(playhead.at(index));
    if (!add_moment(model, engine)) break;
  }
  if (playhead.was_stopped()) return std::nullopt;
  return model;
}

}  // namespace

bool is_mesh_file(const std::filesystem::path& path) {
  const std::string extension = extension_of(path.string());
  return extension == ".ply" || extension == ".glb";
}

MeshFile encode_mesh(Model& model, const std::filesystem::path& path, const MeshOptions& options) {
  Mesh mesh = model.mesh(options.least_sightings);
  if (mesh.triangles.empty())
    fail(
        "{}: is not written, as the model has no surface; check any warning above, the {}voxel "
        "size, "
        "the depth's unit and the poses",
        path.string(), model.settings().crop == Box{} ? "" : "crop box, the ");
  simplify(mesh, options.share);
  if (mesh.triangles.empty())
    fail("{}: is not written, as simplifying left no triangle; keep more", path.string());
  return {extension_of(path.string()) == ".glb" ? encode_glb(mesh, model.up()) : encode_ply(mesh),
          mesh.positions.size(), mesh.triangles.size()};
}

PlanRequest request_for_model(const Rig& rig, size_t camera) {
  const SourceInfo& source = rig.cameras()[camera].source->info();
  return {.wanted = default_outputs({}, source.shape),
          .wants_motion = camera == 0 && source.poses.empty()};
}

void configure_for_model(Engine& engine, const Preset& preset, const Rig& rig) {
  for (size_t camera = 0; camera < engine.camera_count(); ++camera) {
    CameraChain& chain = engine.chain(camera);
    chain.configure(preset, request_for_model(rig, camera));
    require_runnable(preset, chain.prepare(rig.cameras()[camera].source->info().shape));
  }
}

Model model_for(const Engine& engine, const Settings& settings, const Rig& rig,
                const WarningListener& on_warning) {
  const SourceInfo& source = rig.first().info();
  // Tracking in their place would put the mesh in another world.
  if (!source.poses_fault.empty()) throw Error(source.poses_fault);
  try {
    return {settings, gpu_of(engine.backend()), !source.poses.empty()};
  } catch (const cuda::Failure& failure) {
    if (on_warning) on_warning(fmt::format("fusing on the CPU, because {}", failure.what()));
    return {settings, std::nullopt, !source.poses.empty()};
  }
}

bool add_moment(Model& model, Engine& engine) {
  engine.finish();  // first, as that is where the passes may move to the CPU
  return model.add(
      engine.deliver(model.is_on_gpu() && !engine.is_on_cpu() ? Place::device : Place::host));
}

std::optional<Model> fuse_frames(const Rig& rig, const FuseJob& job, const ExportControl& control) {
  try {
    return fuse_on(control.make_backend, rig, job, control);
  } catch (const cuda::Failure& failure) {
    if (control.on_warning)
      control.on_warning(fmt::format("fusing again on the CPU, because {}", failure.what()));
    return fuse_on(cpu::make_backend, rig, job, control);
  }
}

}  // namespace depthscope::fusion
