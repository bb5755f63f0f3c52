#include "app/viewer/workbench.h"

#include <algorithm>
#include <utility>

#include "app/viewer/state/chain_edits.h"
#include "io/support/document.h"
#include "io/support/lines.h"

namespace depthscope::viewer {
namespace {

constexpr size_t max_notices = 4;

std::vector<int64_t> find_gaps(const Source& source) {
  std::vector<int64_t> gaps;
  const double limit_ns = 1.75e9 / source.info().fps;
  for (int64_t frame = 1; frame < source.info().frames; ++frame)
    if (const int64_t step = source.stamp_ns(frame) - source.stamp_ns(frame - 1);
        step < 0 || step > limit_ns)
      gaps.push_back(frame);
  return gaps;
}

bool is_preset_file(const std::string& file) {
  try {
    return extension_of(file) == ".toml" && !parse_toml(read_text(file, size_t{1} << 20))["camera"];
  } catch (const Error&) {
    return false;  // opening it says what is wrong
  }
}

void add_once(std::vector<std::string>& names, const std::string& name) {
  const auto place = std::ranges::lower_bound(names, name);
  if (place == names.end() || *place != name) names.insert(place, name);
}

}  // namespace

Workbench::Workbench(interop::ScreenPath& screen_path, Document opened, Preferences remembered,
                     std::function<void()> wake)
    : path(screen_path),
      document(std::move(opened)),
      preferences(std::move(remembered)),
      recovery(state_folder()),
      wake_(std::move(wake)) {
  for (const PassEntry& entry : document.preset().passes)
    if (open_pass == 0 && entry.enabled) open_pass = entry.id;
}

void Workbench::attempt(const std::function<void()>& task) {
  try {
    task();
  } catch (const std::exception& error) {
    tell(message_of(error), true);
  }
}

bool Workbench::begin_frame() {
  const bool had_work = has_tasks() || std::ranges::any_of(jobs, &Job::is_done);
  for (auto job = jobs.begin(); job != jobs.end();) {
    const bool is_done = job->is_done();
    if (is_done) attempt([&] { job->finish(); });
    job = is_done ? jobs.erase(job) : std::next(job);
  }
  for (const auto& task : std::exchange(tasks_, {})) attempt(task);
  status = player->status();
  for (size_t i = 0; i < snapshots.size(); ++i) snapshots[i] = player->lanes()[i]->snapshot();
  asked_ = {};
  want("depth");  // so that its history is kept, whatever is on screen
  for (const std::string& plane : recorded_planes) want(plane);
  if (look.needs_survey) survey();
  if (snapshot() != nullptr && snapshot()->orders->revision == document.revision()) reveal();
  if (dropper && !position_of(document.preset(), dropper->pass)) dropper.reset();
  return had_work;
}

bool Workbench::end_frame() {
  asked_.revision = document.revision();
  for (size_t i = 0; i < is_camera_on.size(); ++i)
    asked_.is_resting.push_back(!is_camera_on[i] && i != camera);
  if (!status.transport.is_playing) asked_.inspected.clear();
  if (asked_.revision != ordered_.revision || asked_.wanted != ordered_.wanted ||
      asked_.inspected != ordered_.inspected || asked_.is_resting != ordered_.is_resting) {
    ordered_ = asked_;
    asked_.preset = document.preset();
    player->order(std::move(asked_));
    return true;
  }
  return false;
}

void Workbench::survey() {
  std::optional<render::DepthSurvey> all;
  bool is_whole = true;
  for (size_t lane = 0; lane < snapshots.size(); ++lane) {
    if (status.sits_out[lane] || (!is_camera_on[lane] && lane != camera)) continue;
    const HostPlane depth = inspect("depth", lane);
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

void Workbench::reveal() {
  const Plan& plan = *snapshot()->plan;
  if (std::exchange(shows_outputs_, false)) {
    // Views of planes that this chain knows nothing of go back to the source's own.
    const Preferences usual;
    for (size_t i = 0; i < usual.panes.size(); ++i) {
      Pane& pane = preferences.panes[i];
      if (!pane.is_3d() && plan.find(pane.plane) == no_plane) pane = usual.panes[i == 0 ? 1 : i];
    }
    const std::vector<std::string>& outputs = document.preset().outputs;
    if (!outputs.empty() && plan.find(outputs[0]) != no_plane &&
        std::ranges::count(panes(), outputs[0], &Pane::plane) == 0)
      view({.plane = outputs[0]});
  }
  const PassStatus* pass = snapshot()->status(pass_to_reveal);
  if (pass != nullptr && pass->state == PassStatus::State::unread)
    view(plan.find(pass->out_name) == pass->output ? Pane{.plane = pass->out_name}
                                                   : Pane{.pass = pass_to_reveal});
  pass_to_reveal = 0;
}

std::span<Pane> Workbench::panes() {
  const int count = preferences.view_count;
  return std::span(preferences.panes).subspan(count == 1 ? preferences.solo : 0, count);
}

std::string Workbench::plane_of(const Pane& pane) const {
  const bool lacks_color = snapshot() != nullptr && snapshot()->plan->find("color") == no_plane;
  return pane.plane == "color" && lacks_color ? "raw_depth" : pane.plane;
}

void Workbench::view(const Pane& pane) {
  // The last flat view gives way, as colour does in the usual layout.
  const std::span<Pane> all = panes();
  const auto flat = std::find_if_not(all.rbegin(), all.rend(), std::mem_fn(&Pane::is_3d));
  Pane& target = flat != all.rend() ? *flat : all.back();
  const std::string before = target.plane;
  target = pane;
  if (pane.pass != 0) target.plane = before;  // to go back to
  active_pane = &target - preferences.panes.data();
}

void Workbench::start_job(std::string title, Job::Work work) {
  jobs.emplace_back(std::move(title), std::move(work), wake_);
}

void Workbench::cancel_jobs(std::string_view title) {
  for (Job& job : jobs)
    if (job.title() == title) job.cancel();
}

void Workbench::tell(std::string text, bool is_error) {
  std::erase_if(notices, [&](const Notice& notice) { return notice.text == text; });
  if (notices.size() == max_notices) notices.erase(notices.begin());
  notices.push_back({std::move(text), is_error});
}

void Workbench::open(std::vector<std::string> addresses, SourceOptions options) {
  if (!recording_file.empty())
    return tell("Stop the recording before opening another source", true);
  cancel_jobs("Opening");
  start_job(
      "Opening", [this, addresses = std::move(addresses), options = std::move(options)](Job&) {
        return [this, opened = std::make_shared<Stream>(addresses, options)] { show(opened); };
      });
}

void Workbench::open_dropped(std::vector<std::string> files) {
  if (const auto preset = std::ranges::find_if(files, is_preset_file); preset != files.end()) {
    load_preset(*preset);
    files.erase(preset);
  }
  if (!files.empty()) open(std::move(files));
}

void Workbench::show(std::shared_ptr<Stream> opened) {
  const bool is_corrected = stream && stream->addresses() == opened->addresses();
  player = std::make_unique<Player>(opened, path, wake_);
  stream = std::move(opened);
  snapshots.assign(stream->camera_count(), nullptr);
  gaps = stream->is_live() ? std::vector<int64_t>() : find_gaps(stream->rig().first());
  look = {};
  marks = {};
  ordered_ = {};
  if (is_corrected && status.transport.end <= stream->frames() &&
      is_camera_on.size() == snapshots.size()) {
    player->steer(status.transport);
    player->seek(status.position);
    return;
  }
  camera = 0;
  is_camera_on.assign(stream->camera_count(), true);
  hides_source_warnings = false;
  shows_outputs_ = true;
  std::vector<std::string> lasting;
  for (const std::string& address : stream->addresses())
    lasting.push_back(lasting_address(address));
  if (lasting[0] != "-" && lasting[0] != "demo") preferences.add_recent(lasting);
}

void Workbench::want(const std::string& plane, bool is_inspected) {
  if (plane.empty()) return;
  add_once(asked_.wanted, plane);
  if (is_inspected) add_once(asked_.inspected, plane);
}

HostPlane Workbench::inspect(const std::string& plane, size_t lane) {
  want(plane, true);
  return snapshots[lane] ? snapshots[lane]->plane(plane) : HostPlane{};
}

std::string Workbench::dropper_plane() const {
  const Kind kind = dropper->key.empty() ? Kind::depth : Kind::color;
  const std::optional<size_t> position = position_of(document.preset(), dropper->pass);
  const PassStatus* pass = snapshot() != nullptr ? snapshot()->status(dropper->pass) : nullptr;
  if (position && pass != nullptr && pass->input != no_plane &&
      snapshot()->plan->planes[pass->input].kind == kind)
    return document.preset().label(*position) + ".in";
  return std::string("raw_") + kind_name(kind);
}

void Workbench::edit(const std::function<void(Preset&)>& change) {
  attempt([&] {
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
  later([this, file_or_built_in_name] {
    document.load(file_or_built_in_name);
    shows_outputs_ = true;
    export_planes.clear();
    if (const auto source = stream->source(0))
      if (const auto warning = rate_warning(document.preset(), source->info().fps)) tell(*warning);
  });
}

void Workbench::steer(const std::function<void(Transport&)>& change) {
  Transport transport = player->status().transport;
  change(transport);
  player->steer(transport);
  status = player->status();
}

void Workbench::seek(int64_t frame) {
  player->seek(frame);
  status = player->status();
}

}  // namespace depthscope::viewer
