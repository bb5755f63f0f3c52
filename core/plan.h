#pragma once

#include <functional>
#include <memory>

#include "core/frame.h"
#include "core/owned_plane.h"
#include "core/preset.h"
#include "core/stage_object.h"

namespace depthscope {

// A position in Plan::planes.
using PlaneId = int;
inline constexpr PlaneId no_plane = -1;

// The result of one step. A name may stand for different planes along the chain.
struct PlaneInfo {
  Kind kind;
  Camera camera;
  bool is_wanted = false;  // read by the caller after the run
};

struct NamedPlane {
  std::string name;
  PlaneId plane = no_plane;
};

// Values computed on the host for a kernel to look up. Equal keys mean equal bytes.
struct Table {
  uint64_t key = 0;
  std::function<std::vector<std::byte>()> build;
  std::shared_ptr<const std::vector<std::byte>> bytes;
};

// One kernel's worth of work: a pass, or "ingest_<kind>" for a stream or an object's image.
struct Step {
  std::string type;
  uint64_t entry_id = 0;        // of its PassEntry; 0 for ingest
  std::vector<PlaneId> inputs;  // `in`, then the pass's other inputs; no_plane where not read
  PlaneId output = no_plane;
  std::vector<std::byte> parameters;  // the pass's block
  std::vector<Table> tables;
  // What a stateful step keeps between frames, at its output's size and zero at first.
  std::vector<Kind> history;
  bool output_is_history = false;  // history[0] is the output itself
  uint64_t fingerprint = 0;        // of its settings and all those upstream
  int stream = -1;                 // for ingest, a position in Frame::streams
  bool reads_motion = false;
  bool follows_camera = false;  // so its motion is tracked where there are no poses
  std::optional<ObjectDeclaration> object;
  bool can_lag = false;     // its object can, or one upstream
  bool is_loading = false;  // its file is on its way, and until then its plane is blank

  [[nodiscard]] bool is_stateful() const {
    return !history.empty() || (object && object->replay != Replay::needless);
  }
};

// What became of one entry of the preset.
struct PassStatus {
  enum class State {
    running,
    unread,    // nothing wanted depends on it
    free,      // nothing to do for these planes, so it hands its input on
    disabled,  // switched off
    bypassed,  // an input is absent, because of a pass before it
    broken,    // cannot run as it is set; acts as if switched off
  };

  State state = State::unread;
  std::string reason;                 // for free, bypassed and broken
  std::string culprit;                // for broken: the key at fault, where it is one key
  std::vector<NamedPlane> available;  // the planes that exist just before it
  PlaneId input = no_plane;
  PlaneId output = no_plane;
  std::string out_name;  // the name that it writes
};

struct PlanRequest {
  // Planes to keep. "<label>.in" and "<label>.out" reach either side of one pass. A name that does
  // not exist is passed over; require_runnable reports it.
  std::vector<std::string> wanted;
  bool fuse = true;           // false runs every step by itself
  bool history_only = false;  // run just enough to keep the history that `wanted` depends on
  bool wants_motion = false;  // track the camera where it has no poses, whatever the passes need
  bool operator==(const PlanRequest&) const = default;
};

// A preset resolved against one shape of frame.
struct Plan {
  FrameShape shape;
  PlanRequest request;
  std::vector<PlaneInfo> planes;   // including those that are not computed
  std::vector<Step> steps;         // only those that run, in order
  std::vector<PassStatus> passes;  // one for each entry of the preset
  std::vector<NamedPlane> names;   // at the end of the chain; no_plane where a name is absent
  std::vector<NamedPlane> taps;    // "<label>.in" and "<label>.out"

  [[nodiscard]] PlaneId find(std::string_view name) const;
  // Equal keys mean equal history after the same frames. 0 when no step keeps any.
  [[nodiscard]] uint64_t history_key() const;
  // Whether it needs to know how the camera moves.
  [[nodiscard]] bool tracks() const;
  // Whether all of its history can be saved.
  [[nodiscard]] bool can_checkpoint() const;
  // Whether an object that lags would leave its mark on history.
  [[nodiscard]] bool history_can_lag() const;
  [[nodiscard]] bool is_loading() const;
};

// The depth of a saved scene that a pass names. Throws Error.
using SceneLoader = std::function<std::shared_ptr<const OwnedPlane>(const std::string& address)>;

class Models;

// What opens the files that passes name. Without `models` a network is wired, but cannot run.
struct Loaders {
  SceneLoader scene;
  std::shared_ptr<Models> models;
};

// Never throws over a chain that cannot run: see Plan::passes. Tables that `previous` already
// holds are not computed again.
Plan make_plan(const Preset& preset, const FrameShape& shape, const PlanRequest& request,
               const Plan* previous = nullptr, const Loaders& loaders = {});

// Extends `needed`, a flag for each plane, to all that those planes are made from.
void add_upstream(const std::vector<Step>& steps, std::vector<bool>& needed);

// The preset's `outputs`, else color and depth where the source has them.
std::vector<std::string> default_outputs(const Preset& preset, const FrameShape& shape);

// Throws Error for the first broken pass or missing wanted plane, naming the file and the line.
void require_runnable(const Preset& preset, const Plan& plan);

}  // namespace depthscope
