#include "core/wiring.h"

#include <algorithm>
#include <map>

#include "core/step_setup.h"
#include "core/text.h"

namespace depthscope {
namespace {

using State = PassStatus::State;

// Why a pass does not run.
struct Obstacle {
  State state;
  std::string reason;
  std::string key;
};

std::string kinds_text(std::span<const Kind> kinds) {
  std::vector<std::string> names;
  for (const Kind kind : kinds) names.emplace_back(kind_name(kind));
  return list_choices(names);
}

class Wiring {
 public:
  Wiring(const FrameShape& shape, const Loaders& loaders) : loaders_(loaders) {
    plan_.shape = shape;
    for (size_t stream = 0; stream < shape.streams.size(); ++stream) ingest(stream);
  }

  void add(const PassEntry& entry, const std::string& label) {
    const Pass& pass = *entry.pass;
    const std::string in_name = entry.in.empty() ? pass.initial_in() : entry.in;
    PassStatus status;
    status.available = present();
    status.input = plan_.find(in_name);
    const Signature kinds = signature(entry, in_name);
    status.out_name = !entry.out.empty()          ? entry.out
                      : !pass.initial_out.empty() ? pass.initial_out
                      : kinds.in != kinds.out     ? kind_name(kinds.out)
                                                  : without_raw(in_name);
    std::optional<Obstacle> obstacle = Obstacle{State::disabled};
    const bool is_for_camera = entry.is_for(plan_.shape.camera_name);
    if (!is_for_camera) obstacle = Obstacle{State::bypassed, "it is not for this camera"};
    if (entry.enabled && is_for_camera) obstacle = add_step(entry, label, in_name, status);
    if (obstacle) {
      status.state = obstacle->state;
      status.reason = obstacle->reason;
      status.culprit = obstacle->key;
      if (kinds.in == kinds.out) status.output = status.input;
      // The pass that is for this camera may have come before.
      if (const PlaneId made = plan_.find(status.out_name); !is_for_camera && made != no_plane)
        status.output = made;
    }
    if (status.output == no_plane)
      absent_[status.out_name] = {kinds.out, cause(label, status, in_name)};
    name(status.out_name, status.output);
    plan_.taps.push_back({label + ".in", status.input});
    plan_.taps.push_back({label + ".out", status.output});
    plan_.passes.push_back(std::move(status));
  }

  Plan take() { return std::move(plan_); }

 private:
  struct Absence {
    Kind kind;
    std::string cause;
  };

  // A stored preset may have a "raw_infrared" of its own making, which is no stream's.
  [[nodiscard]] std::string without_raw(const std::string& name) const {
    const PlaneId plane = plan_.find(name);
    const bool is_stream = plane != no_plane && plan_.steps[plane].stream >= 0 &&
                           name == "raw_" + plan_.shape.streams[plane].name;
    return is_stream || is_raw_name(name) ? name.substr(4) : name;
  }

  void ingest(size_t position) {
    const StreamShape& stream = plan_.shape.streams[position];
    const Kind kind = stream_kind(stream.name);
    Step step{.type = std::string("ingest_") + kind_name(kind),
              .fingerprint = Hash().add_text(stream.name).value(),
              .stream = static_cast<int>(position)};
    const PlaneId plane = append(std::move(step), {kind, stream.camera});
    name(stream.name, plane);
    name("raw_" + stream.name, plane);
  }

  // Step i gives plane i.
  PlaneId append(Step step, const PlaneInfo& output) {
    step.output = static_cast<PlaneId>(plan_.planes.size());
    plan_.planes.push_back(output);
    plan_.steps.push_back(std::move(step));
    return plan_.steps.back().output;
  }

  void name(const std::string& text, PlaneId plane) {
    if (plane != no_plane) absent_.erase(text);
    const auto found = std::ranges::find(plan_.names, text, &NamedPlane::name);
    if (found == plan_.names.end()) {
      plan_.names.push_back({text, plane});
    } else {
      found->plane = plane;
    }
  }

  [[nodiscard]] std::vector<NamedPlane> present() const {
    std::vector<NamedPlane> planes = plan_.names;
    std::erase_if(planes, [](const NamedPlane& named) { return named.plane == no_plane; });
    return planes;
  }

  // What the pass would take and give, also where its input is missing or of the wrong kind.
  [[nodiscard]] Signature signature(const PassEntry& entry, const std::string& in_name) const {
    const Pass& pass = *entry.pass;
    Kind in = pass.signatures.front().in;
    if (const PlaneId plane = plan_.find(in_name); plane != no_plane) in = plan_.planes[plane].kind;
    if (absent_.contains(in_name)) in = absent_.at(in_name).kind;
    // Where one kind can become several, the setting `gives` chooses.
    if (pass.find_parameter("gives") >= 0)
      for (const Signature& each : pass.signatures)
        if (entry.value("gives") == Value(std::string(kind_name(each.out)))) return {in, each.out};
    return {in, pass.gives(in).value_or(pass.signatures.front().out)};
  }

  // Names the pass that an absence goes back to, since that is where it is mended.
  [[nodiscard]] std::string cause(const std::string& label, const PassStatus& status,
                                  const std::string& in_name) const {
    if (status.state == State::bypassed) return last_cause_;
    if (status.state == State::disabled && absent_.contains(in_name))
      return absent_.at(in_name).cause;
    return label + (status.state == State::disabled ? " is switched off" : " cannot run");
  }

  std::optional<Obstacle> check_input(const std::string& key, const std::string& plane_name,
                                      std::span<const Kind> kinds) {
    const auto broken = [&](std::string reason) {
      return Obstacle{State::broken, std::move(reason), key};
    };
    if (absent_.contains(plane_name)) {
      last_cause_ = absent_.at(plane_name).cause;
      return Obstacle{State::bypassed,
                      fmt::format("'{}' is absent because {}", plane_name, last_cause_)};
    }
    std::vector<std::string> fitting;
    for (const NamedPlane& named : present())
      if (std::ranges::count(kinds, plan_.planes[named.plane].kind) > 0)
        fitting.push_back(named.name);
    if (std::ranges::count(fitting, plane_name) > 0) return std::nullopt;
    const std::string remedy =
        fitting.empty() ? fmt::format("add a pass before it that gives a {}", kinds_text(kinds))
                        : suggest(plane_name, fitting);
    if (const PlaneId plane = plan_.find(plane_name);
        plane != no_plane && plane_name.find('.') == std::string::npos)
      return broken(fmt::format("{} must be a {} plane, and '{}' is a {} plane; {}", key,
                                kinds_text(kinds), plane_name, kind_name(plan_.planes[plane].kind),
                                remedy));
    if (without_raw(plane_name) == "color")
      return broken("the source has no colour; switch this pass off or use a source with colour");
    if (plane_name == "infrared" || plane_name == "confidence")
      return broken(fmt::format(
          "the source has no {0}; switch this pass off or use a source with {0}", plane_name));
    return broken(fmt::format("there is no plane '{}' for {}; {}", plane_name, key, remedy));
  }

  [[nodiscard]] std::optional<Obstacle> check_camera(const std::string& key,
                                                     const std::string& in_name,
                                                     const std::string& other_name) const {
    const Camera& a = plan_.planes[plan_.find(in_name)].camera;
    const Camera& b = plan_.planes[plan_.find(other_name)].camera;
    if (a == b) return std::nullopt;
    return Obstacle{
        State::broken,
        fmt::format("'{}' ({}x{}) and '{}' ({}x{}) are seen from different cameras; put an align "
                    "pass before it",
                    in_name, a.size.width, a.size.height, other_name, b.size.width, b.size.height),
        key};
  }

  // A preset made for colour and depth must still run on depth alone.
  [[nodiscard]] bool does_without(const Input& input, const std::string& named,
                                  const std::string& in_name) const {
    const std::string& plane_name = named.empty() ? input.initial : named;
    const bool is_absent = plan_.find(plane_name) == no_plane;
    if (input.use == Input::Use::guide && named.empty())
      return is_absent || check_camera({}, in_name, plane_name);
    if (input.use == Input::Use::camera_only && plane_name == "color")
      return is_absent && plan_.shape.find("color") == nullptr;
    return plane_name.empty();
  }

  // Fills in step.inputs.
  std::optional<Obstacle> connect(const PassEntry& entry, const std::string& in_name, Step& step) {
    const Pass& pass = *entry.pass;
    if (auto obstacle = check_input("in", in_name, pass.kinds_taken())) return obstacle;
    step.inputs.push_back(plan_.find(in_name));
    for (size_t i = 0; i < pass.inputs.size(); ++i) {
      const Input& input = pass.inputs[i];
      const std::string& plane_name = entry.inputs[i].empty() ? input.initial : entry.inputs[i];
      const bool is_left_out = does_without(input, entry.inputs[i], in_name);
      step.inputs.push_back(is_left_out ? no_plane : plan_.find(plane_name));
      if (is_left_out) continue;
      if (auto obstacle = check_input(input.key, plane_name, input.kinds)) return obstacle;
      if (input.use != Input::Use::registered && input.use != Input::Use::guide) continue;
      if (auto obstacle = check_camera(input.key, in_name, plane_name)) return obstacle;
    }
    return std::nullopt;
  }

  [[nodiscard]] uint64_t fingerprint(const PassEntry& entry, const Step& step) const {
    Hash hash;
    hash.add_text(step.type);
    for (size_t i = 0; i < entry.values.size(); ++i)
      hash.add_text(entry.pass->parameters[i].to_toml(entry.values[i]));
    for (const PlaneId input : step.inputs)
      hash.add(input == no_plane ? 0 : plan_.steps[input].fingerprint);
    return hash.value();
  }

  std::optional<Obstacle> add_step(const PassEntry& entry, const std::string& label,
                                   const std::string& in_name, PassStatus& status) {
    const Pass& pass = *entry.pass;
    Step step{pass.type, entry.id};
    if (auto obstacle = connect(entry, in_name, step)) return obstacle;
    step.fingerprint = fingerprint(entry, step);
    std::vector<const PlaneInfo*> inputs;
    inputs.reserve(step.inputs.size());
    for (const PlaneId input : step.inputs)
      inputs.push_back(input == no_plane ? nullptr : &plan_.planes[input]);
    PlaneInfo output{signature(entry, in_name).out, inputs.front()->camera};
    StepSetup setup(entry, label, inputs, loaders_, step, output);
    try {
      check_plane_name(status.out_name);
      for (size_t i = 0; i < entry.values.size(); ++i) pass.parameters[i].check(entry.values[i]);
      pass.prepare(setup);
    } catch (const Error& error) {
      return Obstacle{State::broken, error.what(), setup.culprit()};
    }
    if (!setup.handed_on().empty()) return Obstacle{State::free, setup.handed_on()};
    for (size_t i = 0; i < pass.inputs.size(); ++i)
      if (pass.inputs[i].use == Input::Use::camera_only) step.inputs[i + 1] = no_plane;
    step.can_lag = (step.object && step.object->can_lag) ||
                   std::ranges::any_of(step.inputs, [&](PlaneId input) {
                     return input != no_plane && plan_.steps[input].can_lag;
                   });
    status.output = append(std::move(step), output);
    return std::nullopt;
  }

  const Loaders& loaders_;
  Plan plan_;
  std::map<std::string, Absence> absent_;
  std::string last_cause_;  // of the absence that check_input last met
};

}  // namespace

Plan wire_chain(const Preset& preset, const FrameShape& shape, const Loaders& loaders) {
  Wiring wiring(shape, loaders);
  for (size_t i = 0; i < preset.passes.size(); ++i) wiring.add(preset.passes[i], preset.label(i));
  return wiring.take();
}

}  // namespace depthscope
