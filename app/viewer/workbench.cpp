#include "app/viewer/workbench.h"

#include <utility>

#include "app/viewer/state/chain_edits.h"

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
      tasks(notices, wake) {}

bool Workbench::begin_frame() {
  const bool had_work = tasks.run_due();
  opened.begin_frame();
  if (look.needs_survey) survey();
  if (snapshot() != nullptr && snapshot()->orders->revision == document.revision())
    panes.follow(*snapshot());
  selection.follow(document.preset());
  return had_work;
}

void Workbench::survey() {
  std::optional<render::DepthSurvey> all;
  bool is_whole = true;
  for (size_t camera = 0; camera < opened.stream()->camera_count(); ++camera) {
    if (opened.status().sits_out[camera] || !selection.is_in_use(camera)) continue;
    const HostPlane depth = opened.inspect("depth", camera);
    is_whole = is_whole && depth;
    if (!depth) continue;
    const render::DepthSurvey one = render::survey_depth(depth.pixels, depth.camera);
    all ? all->add(one) : void(all = one);
    all->landmarks.push_back(depth.camera.to_rig.translation);
  }
  if (!all || all->points.empty()) return;
  look.needs_survey = !is_whole;
  look.survey = std::move(*all);
  look.range = look.survey.range;
  look.quantiles = look.survey.quantiles();
  look.grid = render::floor_grid(look.survey);
  for (Look::Eye& eye : look.eyes) eye.framed_for = {};
}

std::string Workbench::plane_of(const Pane& pane) const {
  const bool lacks_color = snapshot() != nullptr && snapshot()->plan->find("color") == no_plane;
  return pane.plane == "color" && lacks_color ? "raw_depth" : pane.plane;
}

std::string Workbench::dropper_plane() const {
  const Dropper& dropper = *selection.dropper();
  const Kind kind = dropper.key.empty() ? Kind::depth : Kind::color;
  const std::optional<size_t> position = position_of(document.preset(), dropper.pass);
  const PassStatus* pass = snapshot() != nullptr ? snapshot()->status(dropper.pass) : nullptr;
  if (position && pass != nullptr && pass->input != no_plane &&
      snapshot()->plan->planes[pass->input].kind == kind)
    return document.preset().label(*position) + ".in";
  return std::string("raw_") + kind_name(kind);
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

void Workbench::load_preset(const std::string& file_or_built_in_name) {
  tasks.later([this, file_or_built_in_name] {
    document.load(file_or_built_in_name);
    panes.reveal_outputs();
    exports.planes.clear();
    if (const auto source = opened.stream()->source(0))
      if (const auto warning = rate_warning(document.preset(), source->info().fps))
        notices.tell(*warning);
  });
}

}  // namespace depthscope::viewer
