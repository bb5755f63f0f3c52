#include "core/plan.h"

#include <algorithm>
#include <map>

#include "core/error.h"
#include "core/hash.h"
#include "core/text.h"
#include "core/wiring.h"

namespace depthscope {
namespace {

std::vector<bool> needed_planes(Plan& plan) {
  std::vector<bool> needed(plan.planes.size());
  for (const std::string& name : plan.request.wanted) {
    const PlaneId plane = plan.find(name);
    if (plane == no_plane) continue;
    needed[plane] = true;
    plan.planes[plane].is_wanted = !plan.request.history_only;
  }
  add_upstream(plan.steps, needed);
  if (plan.request.history_only) {
    for (const Step& step : plan.steps)
      if (!step.is_stateful()) needed[step.output] = false;
    add_upstream(plan.steps, needed);
  }
  return needed;
}

// Ingest goes just before its first reader, where it can be fused and is still in the cache.
std::vector<Step> order_steps(std::vector<Step> steps, std::vector<bool> waiting) {
  std::vector<Step> ordered;
  const auto emit = [&](PlaneId plane) {
    if (plane == no_plane || !waiting[plane]) return;
    waiting[plane] = false;
    ordered.push_back(steps[plane]);
  };
  for (const Step& step : steps) {
    if (step.inputs.empty() || !waiting[step.output]) continue;
    std::for_each(step.inputs.rbegin(), step.inputs.rend(), emit);
    emit(step.output);
  }
  for (const Step& step : steps) emit(step.output);
  return ordered;
}

void build_tables(Plan& plan, const Plan* previous) {
  std::map<uint64_t, std::shared_ptr<const std::vector<std::byte>>> known;
  if (previous != nullptr)
    for (const Step& step : previous->steps)
      for (const Table& table : step.tables) known[table.key] = table.bytes;
  for (Step& step : plan.steps) {
    for (Table& table : step.tables) {
      auto& bytes = known[table.key];
      if (!bytes) bytes = std::make_shared<const std::vector<std::byte>>(table.build());
      table.bytes = bytes;
    }
  }
}

std::string place_of(const Preset& preset, size_t position, const std::string& key) {
  const PassEntry& entry = preset.passes[position];
  int line = entry.line;
  for (const auto& [written, its_line] : entry.key_lines)
    if (written == key) line = its_line;
  return fmt::format("{}{}: {}", preset.origin, line > 0 ? fmt::format(":{}", line) : "",
                     preset.label(position));
}

[[noreturn]] void fail_on_missing(const Preset& preset, const Plan& plan, const std::string& name) {
  for (size_t i = plan.passes.size(); i-- > 0;) {
    const PassStatus& status = plan.passes[i];
    if (status.out_name != name && preset.label(i) + ".out" != name) continue;
    fail("{} gives no '{}', as {}", place_of(preset, i, "enabled"), name,
         status.reason.empty() ? "it is switched off; switch it on" : status.reason);
  }
  std::vector<std::string> names;
  for (const NamedPlane& named : plan.names)
    if (named.plane != no_plane) names.push_back(named.name);
  fail("{}there is no plane '{}'; {}", preset.origin.empty() ? "" : preset.origin + ": ", name,
       suggest(name, names));
}

}  // namespace

void add_upstream(const std::vector<Step>& steps, std::vector<bool>& needed) {
  for (auto step = steps.rbegin(); step != steps.rend(); ++step)
    for (const PlaneId input : step->inputs)
      if (needed[step->output] && input != no_plane) needed[input] = true;
}

PlaneId Plan::find(std::string_view name) const {
  for (const auto* list : {&names, &taps}) {
    const auto found = std::ranges::find(*list, name, &NamedPlane::name);
    if (found != list->end()) return found->plane;
  }
  return no_plane;
}

uint64_t Plan::history_key() const {
  std::optional<Hash> hash;
  if (tracks()) hash.emplace();
  for (const Step& step : steps)
    if (step.is_stateful()) hash = hash.value_or(Hash()).add(step.fingerprint).add(step.entry_id);
  return hash ? hash->value() : 0;
}

bool Plan::tracks() const {
  return request.wants_motion || shape.tracks_pose ||
         std::ranges::any_of(steps, &Step::follows_camera);
}

bool Plan::can_checkpoint() const {
  return std::ranges::none_of(steps, [](const Step& step) {
    return step.object && step.object->replay == Replay::from_start;
  });
}

bool Plan::history_can_lag() const {
  return std::ranges::any_of(steps,
                             [](const Step& step) { return step.is_stateful() && step.can_lag; });
}

bool Plan::is_loading() const { return std::ranges::any_of(steps, &Step::is_loading); }

Plan make_plan(const Preset& preset, const FrameShape& shape, const PlanRequest& request,
               const Plan* previous, const Loaders& loaders) {
  Plan plan = wire_chain(preset, shape, loaders);
  plan.request = request;
  const std::vector<bool> needed = needed_planes(plan);
  for (PassStatus& status : plan.passes)
    if (status.state == PassStatus::State::unread && needed[status.output])
      status.state = PassStatus::State::running;
  plan.steps = order_steps(std::move(plan.steps), needed);
  build_tables(plan, previous);
  return plan;
}

std::vector<std::string> default_outputs(const Preset& preset, const FrameShape& shape) {
  if (!preset.outputs.empty()) return without_repeats(preset.outputs);
  if (shape.find("color") != nullptr) return {"color", "depth"};
  return {"depth"};
}

void require_runnable(const Preset& preset, const Plan& plan) {
  for (size_t i = 0; i < plan.passes.size(); ++i) {
    const PassStatus& status = plan.passes[i];
    if (status.state == PassStatus::State::broken)
      fail("{}: {}", place_of(preset, i, status.culprit), status.reason);
  }
  for (const std::string& name : plan.request.wanted)
    if (plan.find(name) == no_plane) fail_on_missing(preset, plan, name);
}

}  // namespace depthscope
