#include "checks/chain_cases.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <random>

#include "core/embedded.h"
#include "core/error.h"
#include "core/text.h"

namespace depthscope {

std::span<const EmbeddedFile> embedded_cases();

namespace {

// Keeps planes and windows small, and so the chains quick.
constexpr int largest_integer = 90;

Value random_value(const Parameter& parameter, std::mt19937& random) {
  const auto number = [&](float /*old*/ = 0) {
    const float share = static_cast<float>(random() % 1000) / 1000;
    return parameter.slider.low + share * share * (parameter.slider.high - parameter.slider.low);
  };
  switch (parameter.type) {
    case ParameterType::flag: return random() % 2 == 0;
    case ParameterType::integer:
      return std::min(static_cast<int>(std::round(number())), largest_integer);
    case ParameterType::real: return number();
    case ParameterType::choice: return parameter.choices[random() % parameter.choices.size()];
    case ParameterType::reals: {
      auto numbers = std::get<std::vector<float>>(parameter.initial);
      std::ranges::transform(numbers, numbers.begin(), number);
      return numbers;
    }
    default: return parameter.initial;
  }
}

// Mostly the newest plane, so that passes line up as fusions expect.
std::string random_plane(const Plan& plan, std::span<const Kind> kinds, std::mt19937& random) {
  std::vector<NamedPlane> fitting;
  for (const NamedPlane& named : plan.names)
    if (named.plane != no_plane && std::ranges::count(kinds, plan.planes[named.plane].kind) > 0)
      fitting.push_back(named);
  if (fitting.empty()) return "nothing";
  if (random() % 3 == 0) return fitting[random() % fitting.size()].name;
  return std::ranges::max_element(fitting, {}, &NamedPlane::plane)->name;
}

PassEntry random_entry(const Plan& plan, std::mt19937& random) {
  const Pass& pass = all_passes()[random() % all_passes().size()];
  PassEntry entry(pass);
  const Kind in = pass.signatures[random() % pass.signatures.size()].in;
  entry.in = random_plane(plan, std::span(&in, 1), random);
  for (size_t i = 0; i < pass.inputs.size(); ++i)
    if (random() % 3 != 0) entry.inputs[i] = random_plane(plan, pass.inputs[i].kinds, random);
  if (random() % 2 == 0) entry.out = fmt::format("plane{}", random() % 4);
  for (size_t i = 0; i < pass.parameters.size(); ++i) {
    const int* initial = std::get_if<int>(&pass.parameters[i].initial);
    if ((initial != nullptr && *initial > largest_integer) || random() % 2 == 0)
      entry.values[i] = random_value(pass.parameters[i], random);
  }
  return entry;
}

std::string pixel_text(const PlaneView& plane, int x, int y) {
  if (plane.kind == Kind::mask) return fmt::format("{}", plane.as<uint8_t>().at(x, y));
  if (plane.kind != Kind::color) return fmt::format("{}", plane.as<float>().at(x, y));
  const Rgba color = plane.as<Rgba>().at(x, y);
  return fmt::format("({}, {}, {}, {})", color.r, color.g, color.b, color.a);
}

}  // namespace

std::vector<Frame> ChainCase::frames(Size size, uint32_t seed) const {
  return random_frames({.size = size, .seed = seed, .is_registered = !needs_unregistered_frames});
}

std::vector<std::string> ChainCase::wanted() const {
  if (!preset.outputs.empty()) return preset.outputs;
  std::vector<std::string> names;
  for (const PassEntry& entry : preset.passes)
    if (!entry.out.empty()) names.push_back(entry.out);
  return without_repeats(names);
}

Plan ChainCase::plan(const FrameShape& shape, bool fuse) const {
  const auto slope_with_holes = [&](const std::string& /*address*/) {
    const auto scene = std::make_shared<OwnedPlane>(Kind::depth, shape.depth().size);
    const View<float> depth = scene->as<float>();
    for (int y = 0; y < depth.height; ++y)
      for (int x = 0; x < depth.width; ++x)
        depth.at(x, y) = (x + y) % 7 == 0 ? 0 : 1 + 2.0F * x / depth.width;
    return scene;
  };
  Plan made = make_plan(preset, shape, {wanted(), fuse}, nullptr, {slope_with_holes});
  require_runnable(preset, made);
  if (made.steps.empty()) fail("{} runs nothing", name);
  return made;
}

std::vector<ChainCase> chain_cases() {
  std::vector<ChainCase> cases;
  for (const EmbeddedFile& file : embedded_cases()) {
    const std::string name(file.name.substr(0, file.name.rfind('.')));
    cases.push_back({name, parse_preset(file.bytes, name), name.ends_with("_unregistered")});
  }
  return cases;
}

ChainCase random_chain(uint32_t seed) {
  std::mt19937 random(seed);
  ChainCase chain{fmt::format("random chain {}", seed)};
  const FrameShape shape = random_frames({.size = {37, 23}, .count = 1}).front().shape();
  Plan plan = make_plan(chain.preset, shape, {});
  for (const size_t length = 2 + random() % 9; chain.preset.passes.size() < length;) {
    chain.preset.passes.push_back(random_entry(plan, random));
    Plan longer = make_plan(chain.preset, shape, {});
    if (longer.passes.back().state == PassStatus::State::unread) {
      plan = std::move(longer);
    } else {
      chain.preset.passes.pop_back();
    }
  }
  for (const NamedPlane& named : plan.names)
    if (named.name == plan.passes.back().out_name || random() % 3 == 0)
      chain.preset.outputs.push_back(named.name);
  return chain;
}

Motion case_motion(std::span<const Frame> frames, const Frame& frame) {
  if (!frame.pose) return {.movement = Movement::still};
  return motion_between(&frame == frames.data() ? std::nullopt : (&frame - 1)->pose, *frame.pose);
}

std::vector<NamedResult> run_case(Backend& backend, const ChainCase& chain,
                                  std::span<const Frame> frames, bool fuse) {
  const auto plan = std::make_shared<const Plan>(chain.plan(frames.front().shape(), fuse));
  backend.load(plan);
  backend.restore_history({});
  std::vector<NamedResult> results;
  for (const Frame& frame : frames) {
    backend.set_motion(case_motion(frames, frame));
    backend.run(frame);
    for (const std::string& name : plan->request.wanted)
      results.push_back({fmt::format("{}: '{}' of frame {}", chain.name, name, frame.index),
                         OwnedPlane(backend.read(plan->find(name)))});
    backend.advance();
  }
  return results;
}

std::string first_difference(const OwnedPlane& got, const OwnedPlane& wanted) {
  const PlaneView a = got.view(), b = wanted.view();
  if (a.kind != b.kind || a.size != b.size) return "its kind or size differs";
  const size_t bytes = pixel_bytes(a.kind);
  for (int y = 0; y < a.rows(); ++y) {
    if (std::memcmp(a.row(y), b.row(y), a.row_bytes()) == 0) continue;
    int x = 0;
    while (std::memcmp(a.row(y) + x * bytes, b.row(y) + x * bytes, bytes) == 0) ++x;
    return fmt::format("at ({}, {}) of {}x{} it is {}, not {}", x, y, a.size.width, a.size.height,
                       pixel_text(a, x, y), pixel_text(b, x, y));
  }
  return {};
}

std::string first_difference(std::span<const NamedResult> got,
                             std::span<const NamedResult> wanted) {
  if (got.size() != wanted.size()) return "the number of planes differs";
  for (size_t i = 0; i < got.size(); ++i)
    if (const std::string where = first_difference(got[i].plane, wanted[i].plane); !where.empty())
      return got[i].name + ": " + where;
  return {};
}

}  // namespace depthscope
