#include "app/viewer/state/chain_edits.h"

#include <algorithm>

#include "core/error.h"
#include "core/wiring.h"

namespace depthscope::viewer {
namespace {

bool only_cleans_depth(const Pass& pass) {
  const auto needs_mask = [](const Input& input) {
    return !input.initial.empty() && input.use != Input::Use::camera_only &&
           input.use != Input::Use::guide;
  };
  return pass.signatures.front().in == Kind::depth && pass.signatures.front().out == Kind::depth &&
         std::ranges::none_of(pass.inputs, needs_mask);
}

// The newcomer takes the spare label, so that what reads "temporal.out" still reads the same pass.
void insert_pass(Preset& preset, size_t position, PassEntry entry) {
  if (preset.passes.size() >= max_passes)
    fail("a chain holds at most {} passes; remove one first", max_passes);
  preset.passes.push_back(std::move(entry));
  preset.name_apart();
  move_pass(preset, preset.passes.size() - 1, position);
}

// The plane of these kinds that was made last. Empty when there is none, or it is `usual`.
std::string newest_plane(const Plan& plan, std::vector<NamedPlane> planes,
                         std::span<const Kind> kinds, const std::string& usual) {
  std::erase_if(planes, [](const NamedPlane& named) { return is_raw_name(named.name); });
  std::ranges::stable_sort(planes, {}, &NamedPlane::plane);
  const std::vector<std::string> names = names_of_kinds(plan, planes, kinds);
  const bool is_source_plane = usual == "depth" || usual == "color";
  if (names.empty() || names.back() == usual ||
      (is_source_plane && std::ranges::count(names, usual) > 0))
    return {};
  return names.back();
}

}  // namespace

std::optional<size_t> position_of(const Preset& preset, uint64_t id) {
  const auto found = std::ranges::find(preset.passes, id, &PassEntry::id);
  if (found == preset.passes.end()) return std::nullopt;
  return found - preset.passes.begin();
}

size_t add_pass(Preset& preset, const Pass& pass, const FrameShape& shape) {
  auto place = preset.passes.end();
  if (only_cleans_depth(pass))
    place = std::ranges::find_if_not(
        preset.passes, [](const PassEntry& entry) { return only_cleans_depth(*entry.pass); });
  const size_t position = place - preset.passes.begin();
  insert_pass(preset, position, PassEntry(pass));
  place = preset.passes.begin() + position;

  const Plan plan = wire_chain(preset, shape, {});
  const std::vector<NamedPlane>& planes = plan.passes[position].available;
  const Kind first_kind = pass.signatures.front().in;
  place->in = newest_plane(plan, planes, {&first_kind, 1}, pass.initial_in());
  for (size_t i = 0; i < pass.inputs.size(); ++i)
    if (const Input& input = pass.inputs[i]; !input.initial.empty())
      place->inputs[i] = newest_plane(plan, planes, input.kinds, input.initial);
  return position;
}

void duplicate_pass(Preset& preset, size_t position) {
  PassEntry copy = preset.passes[position];
  copy.id = PassEntry(*copy.pass).id;
  copy.comments.clear();
  insert_pass(preset, position + 1, std::move(copy));
}

void set_pass_apart(Preset& preset, size_t position, const std::string& camera) {
  duplicate_pass(preset, position);
  PassEntry &shared = preset.passes[position], &own = preset.passes[position + 1];
  own.only = {camera};
  own.except.clear();
  if (std::erase(shared.only, camera) == 0) shared.except.push_back(camera);
}

void rename_pass(Preset& preset, size_t position, const std::string& name) {
  const std::string& wanted = name.empty() ? preset.passes[position].pass->type : name;
  for (size_t other = 0; other < preset.passes.size(); ++other)
    if (other != position && preset.label(other) == wanted)
      fail("another pass is called '{}'; choose a different name", wanted);
  preset.passes[position].name = name;
  preset.name_apart();
}

void move_pass(Preset& preset, size_t from, size_t to) {
  PassEntry moved = std::move(preset.passes[from]);
  preset.passes.erase(preset.passes.begin() + from);
  preset.passes.insert(preset.passes.begin() + to, std::move(moved));
}

void switch_on_inputs(Preset& preset, size_t position, const FrameShape& shape) {
  const Plan plan = wire_chain(preset, shape, {});
  const PassEntry& entry = preset.passes[position];
  std::vector<std::string> names{entry.in.empty() ? entry.pass->initial_in() : entry.in};
  for (size_t i = 0; entry.enabled && i < entry.inputs.size(); ++i)
    names.push_back(entry.inputs[i].empty() ? entry.pass->inputs[i].initial : entry.inputs[i]);
  for (const std::string& name : names) {
    size_t maker = position;
    while (maker > 0 && plan.passes[maker - 1].out_name != name) --maker;
    if (maker == 0 || plan.passes[maker - 1].output != no_plane) continue;
    --maker;
    // One that keeps the kind hands its input on, so it can stay off.
    const Signature kinds = preset.passes[maker].pass->signatures.front();
    if (kinds.in != kinds.out) preset.passes[maker].enabled = true;
    switch_on_inputs(preset, maker, shape);
  }
}

size_t add_cutting_out(Preset& preset, const FrameShape& shape) {
  const Plan plan = wire_chain(preset, shape, {});
  const auto unused = [&](std::string name) {
    while (std::ranges::count(plan.names, name, &NamedPlane::name) > 0) name.insert(0, "new_");
    return name;
  };
  const auto append = [&](const char* type, const std::string& in, const std::string& out) {
    insert_pass(preset, preset.passes.size(), PassEntry(*find_pass(type)));
    preset.passes.back().in = in;
    preset.passes.back().out = out;
  };
  const auto cut = [&](const std::string& plane, const std::string& mask) {
    append("apply_mask", plane, "");
    preset.passes.back().inputs[0] = mask;
  };
  const size_t position = preset.passes.size();
  const std::string subject = unused("subject"), matte = unused("matte");
  append("select", "", subject);
  if (plan.find("color") != no_plane) {
    append("align", subject, matte);
    cut("color", matte);
  }
  cut("depth", subject);
  return position;
}

std::string uncut_plane(const Preset& preset, const Plan& plan, const std::string& name) {
  const PlaneId shown = plan.find(name);
  std::string uncut;
  PlaneId plane = shown;
  for (size_t i = plan.passes.size(); i-- > 0 && plane != no_plane;) {
    const PassStatus& pass = plan.passes[i];
    if (pass.output != plane || pass.input == plane || pass.input == no_plane) continue;
    plane = pass.input;
    if (plan.planes[plane].kind != plan.planes[shown].kind) break;
    if (preset.passes[i].pass->type == "apply_mask") uncut = preset.label(i) + ".in";
  }
  return uncut;
}

std::vector<std::string> names_of_kinds(const Plan& plan, std::span<const NamedPlane> planes,
                                        std::span<const Kind> kinds) {
  std::vector<std::string> names;
  for (const NamedPlane& named : planes)
    if (named.plane != no_plane && std::ranges::count(kinds, plan.planes[named.plane].kind) > 0)
      names.push_back(named.name);
  return names;
}

}  // namespace depthscope::viewer
