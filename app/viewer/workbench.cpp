#include "app/viewer/workbench.h"

#include <utility>

#include "app/viewer/models.h"
#include "app/viewer/state/chain_edits.h"
#include "app/viewer/state/clicks.h"
#include "app/viewer/state/shapes.h"
#include "render/plane_choice.h"

namespace depthscope::viewer {

Workbench::Workbench(interop::ScreenPath& screen_path, Document loaded, Preferences remembered,
                     const std::function<void()>& wake)
    : path(screen_path),
      document(std::move(loaded)),
      preferences(std::move(remembered)),
      recovery(state_folder()),
      opened(screen_path, recording, wake),
      selection(recording, document.preset()),
      panes(preferences),
      modelling(screen_path, wake),
      tasks(notices, wake) {}

bool Workbench::begin_frame() {
  const bool had_work = tasks.run_due();
  opened.begin_frame();
  // The planes that `process` would publish, whatever is on screen.
  if (!opened.ros2_address().empty() && snapshot() != nullptr)
    opened.want_published(exports.planes.empty()
                              ? default_outputs(document.preset(), snapshot()->plan->shape)
                              : exports.planes);
  follow_poses();
  survey();
  if (snapshot() != nullptr && snapshot()->orders->revision == document.revision())
    panes.follow(*snapshot());
  panes.forget_removed(document.preset());
  selection.follow(document.preset());
  remember_models(document, preferences);
  return had_work;
}

void Workbench::feed_model() {
  if (!modelling.end_frame(opened, document.revision(), look.in_world, notices)) return;
  for (size_t i = 0; i < look.eyes.size(); ++i)
    if (preferences.panes[i].shows == Pane::Shows::model) look.eyes[i].framed_for = {};
}

void Workbench::follow_poses() {
  for (size_t camera = 0; camera < opened.stream()->camera_count(); ++camera)
    if (opened.snapshot(camera) && opened.snapshot(camera)->pose) look.has_poses = true;
  if (const auto& first = opened.snapshot(0)) look.in_world.extend_path(first->index, first->pose);
}

void Workbench::survey() {
  if (look.needs_survey && teach(look.in_rig, look.needs_survey)) {
    look.range = look.in_rig.survey().range;
    look.quantiles = look.in_rig.survey().quantiles();
  }
  if (look.needs_world_survey && look.has_poses) teach(look.in_world, look.needs_world_survey);
}

bool Workbench::teach(render::Stage& stage, bool& needs_more) {
  std::vector<render::PosedDepth> depths;
  bool is_whole = true;
  for (size_t camera = 0; camera < opened.stream()->camera_count(); ++camera) {
    if (opened.status().sits_out[camera] || !selection.is_in_use(camera)) continue;
    const HostPlane depth = opened.inspect("depth", camera);
    is_whole = is_whole && depth;
    const Camera shown = render::placed(depth.camera, opened.placing().motion_of(camera));
    if (depth) depths.push_back({{depth.pixels, shown}, opened.snapshot(camera)->pose});
  }
  if (!stage.learn(depths)) return false;
  needs_more = !is_whole;
  for (Look::Eye& eye : look.eyes)
    if (eye.fixed_to == stage.fixed_to()) eye.framed_for = {};
  return true;
}

std::string Workbench::plane_of(const Pane& pane) const {
  if (pane.plane != "color" || snapshot() == nullptr) return pane.plane;
  for (const char* name : {"color", "infrared"})
    if (snapshot()->plan->find(name) != no_plane) return name;
  return "raw_depth";
}

std::vector<size_t> Workbench::cameras_in_cloud() const {
  std::vector<size_t> cameras;
  for (size_t camera = 0; camera < opened.stream()->camera_count(); ++camera)
    if (selection.is_on(camera) && !opened.status().sits_out[camera]) cameras.push_back(camera);
  return cameras;
}

std::optional<Range> Workbench::field_range(const std::string& plane, size_t camera) {
  Look::FieldRange& known = look.field_ranges[{camera, plane}];
  if (known.range && known.revision == document.revision()) return known.range;
  const HostPlane field = opened.inspect(plane, camera);
  if (!field || field.pixels.kind != Kind::field) return known.range;
  const Snapshot& seen = *opened.snapshot(camera);
  known = {seen.orders->revision, render::is_brightness(*seen.plan, seen.plan->find(plane))
                                      ? render::survey_brightness(field.pixels)
                                      : render::survey_field(field.pixels)};
  return known.range;
}

std::string Workbench::input_of(uint64_t pass, Kind kind) const {
  const std::optional<size_t> position = position_of(document.preset(), pass);
  const PassStatus* status = snapshot() != nullptr ? snapshot()->status(pass) : nullptr;
  if (position && status != nullptr && status->input != no_plane &&
      snapshot()->plan->planes[status->input].kind == kind)
    return document.preset().label(*position) + ".in";
  return std::string("raw_") + kind_name(kind);
}

std::string Workbench::pointed_plane() const {
  if (const std::optional<Dropper>& dropper = selection.dropper())
    return input_of(dropper->pass,
                    dropper->sets == Dropper::Sets::color ? Kind::color : Kind::depth);
  if (!selection.is_selecting()) return {};
  return select_pass() != nullptr ? input_of(select_pass()->id, Kind::depth) : "depth";
}

std::string Workbench::pointed_depth(const std::string& usual) const {
  const std::optional<Dropper>& dropper = selection.dropper();
  const bool reads_depth =
      dropper ? dropper->sets != Dropper::Sets::color : selection.is_selecting();
  return reads_depth ? pointed_plane() : usual;
}

const PassEntry* Workbench::select_pass() const {
  return find_select(document.preset(), opened.stream()->camera_name(selection.camera()),
                     selection.open_pass());
}

const PassEntry* Workbench::shaped_pass() const {
  const std::optional<size_t> position = position_of(document.preset(), selection.open_pass());
  if (!position || !preferences.shows_side || preferences.tab != Tab::passes) return nullptr;
  const PassEntry& entry = document.preset().passes[*position];
  return has_shape(*entry.pass) ? &entry : nullptr;
}

std::string Workbench::uncut(const std::string& plane, size_t camera) const {
  const bool points = selection.dropper() || (selection.is_selecting() && select_pass() != nullptr);
  const std::shared_ptr<const Snapshot>& seen = opened.snapshot(camera);
  if (!seen || !(points || shaped_pass() != nullptr)) return {};
  return uncut_plane(seen->orders->preset, *seen->plan, plane);
}

void Workbench::edit(const std::function<void(Preset&)>& change) {
  notices.attempt([&] {
    Preset changed = document.preset();
    change(changed);
    document.edit(std::move(changed));
  });
}

void Workbench::edit_pass(uint64_t id, const std::function<void(PassEntry&)>& change) {
  edit([&](Preset& preset) {
    if (const auto position = position_of(preset, id)) change(preset.passes[*position]);
  });
}

void Workbench::load_preset_now(const std::string& file_or_built_in_name,
                                const std::function<void(Preset&)>& then) {
  document.load(file_or_built_in_name, then);
  recall_models(preferences, document);
  ask_for_model(*this);
  panes.reveal_outputs();
  exports.planes.clear();
  if (const auto source = opened.stream()->source(0))
    if (const auto warning = rate_warning(document.preset(), source->info().fps))
      notices.tell(*warning);
}

void Workbench::load_preset(const std::string& file_or_built_in_name) {
  tasks.later([this, file_or_built_in_name] { load_preset_now(file_or_built_in_name); });
}

}  // namespace depthscope::viewer
