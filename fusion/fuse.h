#pragma once

#include "engine/exact_playhead.h"
#include "engine/export.h"
#include "fusion/model.h"

namespace depthscope::fusion {

// What is done to a model's mesh on its way to a file.
struct MeshOptions {
  std::optional<int> least_sightings;
  double share = 1;  // of the triangles to keep
};

struct MeshFile {
  std::string bytes;
  size_t vertices = 0, triangles = 0;
};

// Whether its name ends in .ply or .glb.
bool is_mesh_file(const std::filesystem::path& path);
// In the format that `path` names. Throws Error when there is no surface.
MeshFile encode_mesh(Model& model, const std::filesystem::path& path, const MeshOptions& options);

// What a model takes from a camera's chain.
PlanRequest request_for_model(const Rig& rig, size_t camera);
void configure_for_model(Engine& engine, const Preset& preset, const Rig& rig);
// On the engine's GPU if it has one that can fuse, and else, with a warning, on the CPU.
Model model_for(const Engine& engine, const Settings& settings, const Rig& rig,
                const WarningListener& on_warning);
// Takes the moment that was pushed, without bringing its planes to the host where it need not.
bool add_moment(Model& model, Engine& engine);

struct FuseJob {
  Preset preset;
  Settings settings;
  int64_t first = 0;
  int64_t end = INT64_MAX;  // left out; the rig's end when it is past that
  OnDamage on_damage = OnDamage::fail;
};

// Fuses frames of a recording, until the budget is reached. None when it was stopped. Should the
// GPU fail, it starts again on the CPU.
std::optional<Model> fuse_frames(const Rig& rig, const FuseJob& job, const ExportControl& control);

}  // namespace depthscope::fusion
